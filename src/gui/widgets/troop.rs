//! The settings of soldiers, be they a tower's, a spell's or a hero. `prefix` is their owner's path in the file.

use super::Form;
use crate::model::{DamageType, Hits, Troop};

/// Says whether there are any.
pub fn ui(form: &mut Form, prefix: &str, help: &str, troop: &mut Option<Troop>) -> bool {
    let usual = || Troop { count: 3, ..Troop::default() };
    let Some(troop) = form.switched((&format!("{prefix}soldiers"), "Has soldiers", help), troop, usual) else {
        return false;
    };
    let prefix = format!("{prefix}soldiers.");
    form.number(
        (&format!("{prefix}count"), "How many", "Each has the numbers below."),
        &mut troop.count,
        Troop::COUNT,
        "",
    );
    one_ui(form, &prefix, troop);
    true
}

pub fn one_ui(form: &mut Form, prefix: &str, troop: &mut Troop) {
    let help = "Ground enemies that it can stop at once.";
    form.number((&format!("{prefix}holds"), "Holds", help), &mut troop.holds, Troop::HOLDS, "enemies");
    form.fields_in(prefix, troop, Troop::FIELDS);
    aim_ui(form, prefix, &mut troop.hits, &mut troop.damage_type);
}

/// What any weapon can hit, and with what.
pub fn aim_ui(form: &mut Form, prefix: &str, hits: &mut Hits, damage_type: &mut Option<DamageType>) {
    let options = [(Hits::Both, "ground and air"), (Hits::Ground, "ground"), (Hits::Air, "air")];
    form.choice((&format!("{prefix}hits"), "Hits", "The enemies that it can hit."), hits, options);
    let help = "Any word, such as fire. Each enemy then has a multiplier for it.";
    let words = (&*format!("{prefix}damage_type"), "Damage type", help);
    if let Some(kind) = form.text(words, damage_type.as_ref().map_or("", AsRef::as_ref)) {
        *damage_type = (!kind.is_empty()).then_some(DamageType(kind));
    }
}
