//! Checks statuses, and the abilities of any row.

use std::collections::HashSet;

use super::{Checker, Section};
use crate::model::effects::{Input, Lands, Zone};
use crate::model::{Ability, Bounds, Choice, Owner, Reach, Status, StatusId, Tag, Trigger, limits};

/// A tick. Only healing, which costs nothing while nobody is hurt, may come more often.
const LEAST_INTERVAL: [f64; 2] = [0.0166, 0.001];

pub fn check_statuses(checker: &mut Checker) {
    let mut ids = HashSet::new();
    for (index, status) in checker.project.statuses.iter().enumerate() {
        checker.enter(Section::Status(index));
        checker.id("id", &status.id.0, &mut ids);
        checker.fields("", status, Status::FIELDS);
        checker.fields("", status, Status::COUNTS);
        status.duration.inspect(|&seconds| checker.number("duration", seconds, Bounds::SECONDS));
        if status.duration == Some(0.0) {
            checker.warning("duration", "is 0, so the status ends at once; leave it out for one that stays");
        }
    }
}

/// `prefix` is the path to their owner, with its dot.
pub fn check(checker: &mut Checker, prefix: &str, owner: Owner, abilities: &[Ability]) {
    if checker.length(format_args!("{prefix}abilities"), abilities.len(), limits::ABILITIES) {
        for (index, ability) in abilities.iter().enumerate() {
            let path = format!("{prefix}abilities[{index}]");
            checker.fields(&format!("{path}."), ability, Ability::FIELDS);
            checker.fields(&format!("{path}."), ability, Ability::COUNTS);
            check_trigger(checker, &path, owner, ability);
            check_reach(checker, &path, owner, ability);
            check_effects(checker, &path, owner, ability);
        }
    }
}

fn check_trigger(checker: &mut Checker, path: &str, owner: Owner, ability: &Ability) {
    let (when, word) = (ability.when, ability.when.word());
    if !owner.triggers().contains(&when) {
        let known = Vec::from_iter(owner.triggers().iter().map(|trigger| trigger.word())).join(", ");
        return checker
            .error(format_args!("{path}.when"), format_args!("is \"{word}\", but {} has only {known}", owner.name()));
    }
    for field in
        Ability::FIELDS.iter().filter(|field| Trigger::ALL.iter().any(|other| other.timing() == Some(field.key)))
    {
        match ((field.get)(ability) == 0.0, when.timing() == Some(field.key)) {
            (true, true) => {
                checker.error(format_args!("{path}.{}", field.key), format_args!("is missing, and \"{word}\" needs it"))
            }
            (false, false) => {
                checker.warning(format_args!("{path}.{}", field.key), format_args!("does nothing with \"{word}\""))
            }
            _ => {}
        }
    }
    let keys = Vec::from_iter(ability.effects().iter().map(|about| about.key));
    let is_plain = ability.chance == 1.0 && ability.most == 0;
    match when {
        Trigger::Every if ability.interval > 0.0 => {
            let least = LEAST_INTERVAL[usize::from(keys == ["heal"])];
            checker.number(format_args!("{path}.interval"), ability.interval.min(least), Bounds(least, least));
        }
        Trigger::Standing if keys != ["apply"] || !is_plain || !matches!(ability.to, Reach::Itself | Reach::Towers) => {
            checker.error(path, "is \"standing\", which can only `apply` a status to \"self\" or \"towers\", with no `chance` or `most`");
        }
        Trigger::Standing
            if ability.apply.as_ref().and_then(|id| checker.status_named(id)).is_some_and(|status| status.stunned) =>
        {
            checker.error(path, "is \"standing\", which cannot stun; use \"every\"");
        }
        Trigger::WaveEnd if keys != ["gold"] || !is_plain || ability.to != Reach::Itself || ability.tag.is_some() => {
            checker.error(path, "is \"wave_end\", which can only pay `gold`, with no `to`, `tag` or `chance`");
        }
        _ => {}
    }
}

fn check_reach(checker: &mut Checker, path: &str, owner: Owner, ability: &Ability) {
    let (field, to) = (format!("{path}.to"), ability.to);
    if to == Reach::Target && !ability.when.has_target() {
        checker.error(
            &field,
            format_args!("is \"target\", but \"{}\" has none; only a hit, a shot or a kill does", ability.when.word()),
        );
    } else if to == Reach::Road && ability.zone.is_none() {
        checker.error(&field, "is \"road\", which is only for leaving a `zone`");
    } else if to.is_area() && owner == Owner::Enemy && ability.radius == 0.0 {
        checker.warning(format_args!("{path}.radius"), "is 0, so it reaches almost nobody");
    } else if !to.has_radius() && ability.radius > 0.0 {
        checker.warning(format_args!("{path}.radius"), format_args!("does nothing, since `to` is \"{}\"", to.word()));
    }
    if let Some(tag) = &ability.tag {
        check_tag(checker, &format!("{path}.tag"), tag);
    }
    let hurts = ability.damage.is_some() || ability.damage_share.is_some();
    if to == Reach::Itself && ability.when.has_target() {
        let advice = "for the other side, add \"to\": \"target\"";
        if ability.tag.is_some() {
            checker.warning(&field, format_args!("is \"self\", so `tag` looks at its own tags; {advice}"));
        } else if hurts && owner != Owner::Enemy {
            checker.warning(&field, format_args!("is \"self\", so it hurts itself; {advice}"));
        }
    }
}

pub fn check_tag(checker: &mut Checker, field: &str, tag: &Tag) {
    if !checker.tags.contains(&tag.word()) {
        checker.warning(field, format_args!("is \"{tag}\", which nothing has among its `tags`"));
    }
}

/// Whether those that it reaches are enemies. `None` if it reaches nobody.
fn reaches_enemies(owner: Owner, to: Reach) -> Option<bool> {
    match (to, owner) {
        (Reach::Road, _) | (Reach::Itself, Owner::Zone) => None,
        (Reach::Itself, _) => Some(owner == Owner::Enemy),
        (Reach::Target, _) => Some(owner != Owner::Enemy),
        _ => Some(to == Reach::Enemies),
    }
}

fn check_effects(checker: &mut Checker, path: &str, owner: Owner, ability: &Ability) {
    if ability.effects().is_empty() {
        return checker.error(path, "has no effect, such as `apply`, `damage` or `spawn`");
    }
    let (on_enemies, to) = (reaches_enemies(owner, ability.to), ability.to.word());
    for (about, input) in ability.clone().inputs().into_iter().filter(|(_, input)| input.is_set()) {
        let field = format!("{path}.{}", about.key);
        match about.lands {
            Lands::OnOneEnemy if owner != Owner::Enemy && ability.to != Reach::Target => {
                checker
                    .error(&field, format_args!("needs an enemy; {} can do it only to its \"target\"", owner.name()));
            }
            Lands::OnEnemies if on_enemies != Some(true) => {
                checker.error(&field, format_args!("is for enemies, but `to` is \"{to}\""));
            }
            Lands::OnEach if on_enemies.is_none() => {
                checker.error(&field, format_args!("reaches nobody, since `to` is \"{to}\""))
            }
            _ => {}
        }
        match input {
            Input::Amount(Some(amount)) => checker.number(field, *amount, about.bounds),
            Input::Status(Some(id)) => check_given(checker, &field, id, on_enemies == Some(true)),
            Input::Enemy(Some(id)) => drop(checker.enemy(field, id)),
            Input::Enemies(Some(splits)) => {
                for (index, split) in splits.iter().enumerate() {
                    checker.enemy(format_args!("{field}[{index}].enemy"), &split.enemy);
                    checker.number(
                        format_args!("{field}[{index}].count"),
                        split.count,
                        Bounds(0.0, limits::WAVE_BODIES as f64),
                    );
                }
            }
            Input::Zone(Some(_)) if owner == Owner::Zone => {
                checker.error(field, "is in a zone, which cannot leave another")
            }
            Input::Zone(Some(zone)) => check_zone(checker, &format!("{field}."), zone),
            _ => {}
        }
    }
}

pub fn check_given(checker: &mut Checker, field: &str, id: &StatusId, to_enemies: bool) {
    let Some(status) = checker.status_named(id) else {
        return checker.unknown(
            field,
            "status",
            &id.0,
            checker.project.statuses.iter().map(|status| status.id.as_ref()),
        );
    };
    let (changes, whom) = if to_enemies {
        (status.changes_enemies(), "an enemy")
    } else {
        (status.changes_towers(), "a tower or a troop")
    };
    if !changes {
        checker.warning(field, format_args!("is \"{id}\", which changes nothing on {whom}"));
    }
}

fn check_zone(checker: &mut Checker, prefix: &str, zone: &Zone) {
    checker.fields(prefix, zone, Zone::FIELDS);
    checker.fields(prefix, zone, Zone::COUNTS);
    match zone.duration {
        Some(seconds) => checker.number(format_args!("{prefix}duration"), seconds, Bounds::SECONDS),
        None if zone.charges == 0 => checker.warning(
            format_args!("{prefix}duration"),
            "is missing and there are no `charges`, so the zone stays for good",
        ),
        None => {}
    }
    check(checker, prefix, Owner::Zone, &zone.abilities);
}
