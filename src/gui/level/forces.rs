//! A level's heroes and spells.

use egui::Button;

use crate::editor::abilities::Names;
use crate::editor::forces;
use crate::gui::widgets::{Form, inputs, layout, troop};
use crate::model::{Bounds, Level, Spell, Topic, limits};

pub fn ui(form: &mut Form, level: &mut Level, names: &mut Names) {
    forces::edit(level, |level| {
        let spare_ability = forces::new_spell(level, "ability");
        let (size, mut index) = ([level.map.width, level.map.height], 0);
        level.heroes.retain_mut(|hero| {
            let prefix = format!("heroes[{index}].");
            index += 1;
            let (title, mut stays) = (format!("Hero: {}", hero.title()), true);
            form.group(&prefix, &title, |form| {
                names_ui(form, &prefix, &mut hero.id.0, &mut hero.name);
                form.row((&format!("{prefix}at"), "Starts at", "Its column and row when the level begins."), |ui| {
                    ui.spacing_mut().interact_size.x = 40.0;
                    let [across, down] = size.map(|tiles| Bounds(0.0, f64::from(tiles) - 1.0));
                    inputs::number(ui, "Hero's column", &mut hero.at.x, across)
                        | inputs::number(ui, "Hero's row", &mut hero.at.y, down)
                });
                troop::one_ui(form, &format!("{prefix}unit."), &mut hero.unit, names);
                let words = (&*format!("{prefix}ability"), "Ability", "A spell that is cast where the hero stands.");
                if let Some(ability) = form.switched(words, &mut hero.ability, || spare_ability.clone()) {
                    spell_ui(form, &format!("{prefix}ability."), ability, names);
                }
                stays = !form.ui.button("Remove Hero").clicked();
            });
            stays
        });
        index = 0;
        level.spells.retain_mut(|spell| {
            let prefix = format!("spells[{index}].");
            index += 1;
            let (title, mut stays) = (format!("Spell: {}", spell.title()), true);
            form.group(&prefix, &title, |form| {
                spell_ui(form, &prefix, spell, names);
                stays = !form.ui.button("Remove Spell").clicked();
            });
            stays
        });
    });
    if !level.has_orders() {
        layout::hint(form.ui, "A hero fights on foot where the player sends it. A spell is a blast or reinforcements.");
    }
    form.ui.horizontal(|ui| {
        if ui.add_enabled(level.heroes.len() < limits::HEROES, Button::new("Add Hero")).clicked() {
            forces::add_hero(level);
        }
        if ui.add_enabled(level.spells.len() < limits::SPELLS, Button::new("Add Spell")).clicked() {
            level.spells.push(forces::new_spell(level, "blast"));
        }
    });
}

fn names_ui(form: &mut Form, prefix: &str, id: &mut String, name: &mut String) {
    let owner = id.clone();
    let rows =
        [("id", "Id", "What orders and the export call it.", id), ("name", "Name", "A longer name, for people.", name)];
    for (key, label, help, value) in rows {
        form.row((&format!("{prefix}{key}"), label, help), |ui| {
            let (response, typed) = inputs::text(ui, &format!("{label} of {owner}"), value, "");
            *value = typed.unwrap_or_else(|| value.clone());
            response
        });
    }
}

fn spell_ui(form: &mut Form, prefix: &str, spell: &mut Spell, names: &mut Names) {
    names_ui(form, prefix, &mut spell.id.0, &mut spell.name);
    let fields = |topic| Spell::FIELDS.iter().filter(move |field| field.topic == topic);
    form.fields_in(prefix, spell, fields(Topic::Basics));
    troop::aim_ui(form, prefix, &mut spell.hits, &mut spell.damage_type);
    if troop::ui(form, prefix, "It calls up reinforcements, who do not return.", &mut spell.soldiers, names) {
        form.fields_in(prefix, spell, fields(Topic::Soldiers));
    }
}
