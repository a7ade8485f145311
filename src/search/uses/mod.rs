//! The jobs that a designer asks for. Each is a choice of orders for a [`Walk`](super::evolve::Walk).

mod candidates;
mod changes;
mod clear_rate;
mod forms;
mod locks;
mod mending;
mod refit;
mod responses;
mod variants;

pub use candidates::{Found, generate};
pub use forms::{other_forms, reroll};
pub use locks::Mended;
pub use refit::{confirm, correct, mend, refit};
pub use responses::{Responses, responses};
pub use variants::{Variants, endless_falls, find_variants, with_pools_measured};
