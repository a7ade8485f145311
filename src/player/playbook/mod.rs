//! What simulated players know of a level, and how they size up a purchase. It uses nothing else of `player`.
//!
//! `drill` is one practice fight, and `matchups` and `partners` the tables that those fill. `survey` says what a site
//! covers, and `threats` what a player expects. From these, `prospects` says what a tower would add, and `offers` where.
//! `walls` and `mazes` draw mazes. `book` holds it all for one level, and ranks the mazes by fights.

mod book;
mod drill;
mod matchups;
mod mazes;
mod offers;
mod partners;
mod prospects;
mod sites;
mod survey;
mod threats;
mod walls;

pub use book::{Mazing, Playbook};
pub use drill::Pack;
pub use offers::{Market, Offer};
pub use prospects::{Caution, Prospects};
pub use sites::sites_of;
pub use survey::Survey;
pub use threats::{Sightings, Threats};
