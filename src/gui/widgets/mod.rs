//! Parts that many panels use.

pub mod art;
pub mod card;
mod form;
pub mod glyph;
pub mod inputs;
pub mod jump;
pub mod layout;
pub mod plot;
pub mod sentence;
pub mod status;
pub mod statuses;
pub mod table;
pub mod troop;

pub use form::Form;
