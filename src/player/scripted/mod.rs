//! Players who do as they are told: the paper's shopping list, a designer's layout, and the expert's plan.

mod corners;
mod fixed;
mod plan;

pub use corners::Corners;
pub use fixed::{Fixed, layout_of};
pub use plan::{Step, follow, work_towards};
