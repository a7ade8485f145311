//! How enemies, towers and tiles look.
