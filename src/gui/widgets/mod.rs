//! Parts that many panels use.

mod form;
pub mod glyph;
pub mod inputs;
pub mod jump;
pub mod layout;
pub mod plot;
pub mod table;

pub use form::Form;
