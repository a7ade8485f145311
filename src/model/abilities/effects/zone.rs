//! Leaves a patch on the ground: a trap, fire or tar.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{About, Effect, Lands, Subject};
use crate::model::field::fields;
use crate::model::omit::{self, is_default};
use crate::model::{Ability, Bounds, Field, Owner, Project, ZoneKind};

pub struct LeaveZone;

/// It reaches nothing that flies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    #[serde(default = "omit::one")]
    pub radius: f64,
    /// Seconds; until its charges are spent if left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub charges: u32,
    pub abilities: Vec<Ability>,
}

impl Zone {
    pub const FIELDS: &[Field<Self>] = fields! {
        radius, "Radius", Tiles, Basics, Bounds::RADIUS, "How far its abilities reach, unless they say otherwise.";
    };
    pub const COUNTS: &[Field<Self, u32>] = fields! {
        charges, "Charges", Count, Basics, Bounds(0.0, 1_000.0),
            "It ends once its abilities have reached anyone so many times; with 0, only time ends it.";
    };
}

impl Effect for LeaveZone {
    type Value = Zone;
    const ABOUT: About = About {
        key: "zone",
        label: "Leave a zone",
        short: "leaves zones",
        help: "Leaves a patch with abilities of its own: under the target, on the road, or else where the owner is. It reaches nothing that flies.",
        lands: Lands::Once,
        ..About::AMOUNT
    };

    fn words(zone: &Zone, whom: &str, project: &Project) -> String {
        let place = if whom.starts_with("the road") { format!(" on {whom}") } else { String::new() };
        let time = zone.duration.map(|seconds| format!(" for {seconds} s")).unwrap_or_default();
        let charges = match zone.charges {
            0 => String::new(),
            1 => ", which works once".to_owned(),
            many => format!(", which works {many} times"),
        };
        let clauses = Vec::from_iter(zone.abilities.iter().map(|ability| ability.clause(project, Owner::Zone)));
        format!("leave a patch{place}{time}{charges} ({})", clauses.join("; "))
    }

    fn act(zone: &ZoneKind, subject: &mut impl Subject) {
        subject.leave(*zone);
    }
}
