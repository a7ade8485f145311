//! Abilities and statuses as sentences, for the editor, replays and testers.

use super::{Ability, Owner, Reach, Status, Trigger};
use crate::model::words::{capitalised, listed, percent};
use crate::model::{Project, Unit};

impl Ability {
    /// Such as "Every 6 s, summon 2 Imps."
    pub fn sentence(&self, project: &Project, owner: Owner) -> String {
        format!("{}.", capitalised(&self.clause(project, owner)))
    }

    /// The same with no capital and no full stop.
    pub fn clause(&self, project: &Project, owner: Owner) -> String {
        let chance = if self.chance < 1.0 { format!(", {} of the time", percent(self.chance)) } else { String::new() };
        let effects = self.effect_words(project, &self.whom(owner));
        let effects = if effects.is_empty() { "do nothing".to_owned() } else { listed(&effects) };
        format!("{}{chance}, {effects}", self.moment(owner))
    }

    fn moment(&self, owner: Owner) -> String {
        match (self.when, owner) {
            (Trigger::Spawn, Owner::Tower) => "as it is built".to_owned(),
            (Trigger::Spawn, Owner::Zone) => "at once".to_owned(),
            (Trigger::Spawn, _) => "as it enters".to_owned(),
            (Trigger::Every, _) => format!("every {} s", self.interval),
            (Trigger::Hit, Owner::Enemy) => "when it is hit".to_owned(),
            (Trigger::Hit, _) => "on each hit".to_owned(),
            (Trigger::Shot, _) => "as each shot lands".to_owned(),
            (Trigger::HpBelow, _) => format!("below {} HP", percent(self.share)),
            (Trigger::Death, Owner::Tower) => "as it is destroyed".to_owned(),
            (Trigger::Death, Owner::Zone) => "as it ends".to_owned(),
            (Trigger::Death, _) => "as it dies".to_owned(),
            (Trigger::Kill, _) => "on each kill".to_owned(),
            (Trigger::Use, _) => format!("when used, at most every {} s", self.cooldown),
            (Trigger::Standing, _) => "while it stands".to_owned(),
            (Trigger::WaveEnd, _) => "as each wave ends".to_owned(),
        }
    }

    fn whom(&self, owner: Owner) -> String {
        let tag = self.tag.as_ref().map(|tag| format!("{tag} ")).unwrap_or_default();
        let within = match (self.radius, owner) {
            (0.0, Owner::Zone) => "on it".to_owned(),
            (0.0, Owner::Tower | Owner::Troop) => "in range".to_owned(),
            (1.0, _) => "within 1 tile".to_owned(),
            (tiles, _) => format!("within {tiles} tiles"),
        };
        let several = |one: &str, many: &str| match self.most {
            0 => format!("{tag}{many} {within}"),
            1 => format!("the nearest {tag}{one} {within}"),
            most => format!("the {most} nearest {tag}{many} {within}"),
        };
        match self.to {
            Reach::Itself => "itself".to_owned(),
            Reach::Target if owner == Owner::Enemy && self.when == Trigger::Hit => format!("the {tag}attacker"),
            Reach::Target => format!("the {tag}target"),
            Reach::Enemies => several("enemy", "enemies"),
            Reach::Towers => several("tower", "towers"),
            Reach::Troops => several("soldier", "soldiers"),
            Reach::Road => format!("the road {within}"),
        }
    }

    /// Its name, or else a word for its first effect.
    pub fn title<'a>(&'a self, project: &'a Project) -> &'a str {
        match &self.apply {
            _ if !self.name.is_empty() => &self.name,
            Some(status) => project.status_title(status),
            None => self.effects().first().map_or("nothing", |about| about.short),
        }
    }
}

impl Status {
    /// Such as "speed ×0.5 for 2 s".
    pub fn summary(&self) -> String {
        let numbers = self.changed().map(|field| match ((field.get)(self), field.unit, field.label.to_lowercase()) {
            (value, _, label) if field.key == "boost" => format!("{label} +{}", percent(value)),
            (value, _, _) if field.key == "damage_taken" => format!("damage taken ×{value}"),
            (value, Unit::Factor, label) => format!("{label} ×{value}"),
            (value, Unit::Hp, label) => format!("{label} {value:+}"),
            (value, unit, label) => format!("{label} {value} {}", unit.symbol()),
        });
        let words = [
            self.stunned.then_some("stunned"),
            self.hidden.map(|hidden| if hidden { "hidden" } else { "revealed" }),
            self.detects.map(|detects| if detects { "detects" } else { "does not detect" }),
        ];
        let changes = Vec::from_iter(words.into_iter().flatten().map(str::to_owned).chain(numbers));
        let changes = if changes.is_empty() { "no change".to_owned() } else { changes.join(", ") };
        let time = self.duration.map(|seconds| format!(" for {seconds} s")).unwrap_or_default();
        let stacks = if self.stacks > 1 { format!(", up to {} times", self.stacks) } else { String::new() };
        format!("{changes}{time}{stacks}")
    }
}
