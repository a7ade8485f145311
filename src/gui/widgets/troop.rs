//! The settings of soldiers, be they a tower's, a spell's or a hero. `prefix` is their owner's path in the file.

use super::{Form, sentence};
use crate::editor::abilities::Names;
use crate::model::{DamageType, Hits, Owner, Section, Troop};

/// Says whether there are any.
pub fn ui(form: &mut Form, prefix: &str, help: &str, troop: &mut Option<Troop>, names: &mut Names) -> bool {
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
    one_ui(form, &prefix, troop, names);
    true
}

pub fn one_ui(form: &mut Form, prefix: &str, troop: &mut Troop, names: &mut Names) {
    let help = "Ground enemies that it can stop at once.";
    form.number((&format!("{prefix}holds"), "Holds", help), &mut troop.holds, Troop::HOLDS, "enemies");
    form.fields_in(prefix, troop, Troop::FIELDS);
    aim_ui(form, prefix, &mut troop.hits, &mut troop.damage_type);
    form.ui.push_id(prefix, |ui| {
        let mut form = Form::new(ui, Section::Project);
        form.flags(troop, Troop::FLAGS);
        form.tags("", &mut troop.tags);
        sentence::list_ui(ui, "soldier's ability", Owner::Troop, &mut troop.abilities, names);
        sentence::add_ui(ui, "Add a Soldier's Ability", Owner::Troop, &mut troop.abilities);
    });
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
