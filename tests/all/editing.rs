//! Edits of curves, waves, levels and maps.
