//! Gives a status.

use super::{About, Effect, Subject};
use crate::model::{Project, StatusId, StatusKind};

pub struct Apply;

impl Effect for Apply {
    type Value = StatusId;
    const ABOUT: About =
        About { key: "apply", label: "Give", short: "status", help: "Gives the status of that id.", ..About::AMOUNT };

    fn words(id: &StatusId, whom: &str, project: &Project) -> String {
        let summary = project.status(id).map(|status| format!(" ({})", status.summary())).unwrap_or_default();
        format!("make {whom} {}{summary}", project.status_title(id))
    }

    #[inline]
    fn act(status: &StatusKind, subject: &mut impl Subject) {
        subject.give(*status);
    }
}
