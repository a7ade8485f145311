//! Large grids and generated maps.
