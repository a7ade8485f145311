//! Images that a project names.
