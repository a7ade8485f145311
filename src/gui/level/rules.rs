//! What generated waves must look like, and what the search may vary.

use egui::Ui;

use crate::editor::intent::Role;
use crate::gui::widgets::{Form, inputs, layout};
use crate::model::{Bounds, Difficulty, Enemy, EnemyRule, Lanes, Level, Path, Rules, Section, Span, limits};

pub fn ui(ui: &mut Ui, section: Section, level: &mut Level, enemies: &[Enemy]) {
    let (was_fair, resisted) = (level.fair_hp().is_some(), level.resists_cheap_play());
    let rules = &mut level.rules;
    Form::fold(ui, section, "Fairness and shape", false, |form| {
        let mut is_fair = was_fair;
        form.flag(("fairness", "Fairness", "No wave may rest on enemies that nobody could kill."), &mut is_fair);
        if is_fair != was_fair {
            rules.fairness = Some(is_fair);
        }
        let help = "The share of its HP at which the median player must hold each wave.";
        form.number(("fair_hp", "Fair HP", help), &mut rules.fair_hp, Bounds(0.05, 1.0), "share");
        let (mut resists, help) = (resisted, "Prefer waves that no one tower family holds much better than a mix.");
        form.flag(("resist_cheap_play", "No cheap play", help), &mut resists);
        if resists != resisted {
            rules.resist_cheap_play = Some(resists);
        }
        form.flag(
            ("shape", "Shape rules", "Keep waves to the habits of hand-made ones, as set below."),
            &mut rules.shape,
        );
        if rules.shape {
            shape_ui(form, rules);
        }
    });
    Form::fold(ui, section, "Rules by enemy", false, |form| {
        enemies_ui(form, &mut rules.enemies, enemies, &level.map.paths, &level.difficulties)
    });
    Form::fold(ui, section, "What the search may vary", false, |form| genes_ui(form, rules));
}

fn shape_ui(form: &mut Form, rules: &mut Rules) {
    form.span(("size", "Size", "Enemies in a wave."), &mut rules.size, Bounds(1.0, limits::WAVE_BODIES as f64));
    let help = "Seconds from a wave's first spawn to its last.";
    form.optional_span(
        ("duration", "Length", help),
        &mut rules.duration,
        Span(5.0, 40.0),
        Bounds(0.0, limits::WAVE_SECONDS),
    );
    form.number(
        ("max_types", "Types", "The most enemy types in one wave."),
        &mut rules.max_types,
        Bounds(1.0, 1e3),
        "at most",
    );
    let help = "The most types that may first appear in one wave, after the first wave.";
    form.number(("max_new_types", "New types", help), &mut rules.max_new_types, Bounds(0.0, 1e3), "at most");
    let help = "The share of waves whose most numerous type may be that of the wave before.";
    form.number(("max_repeats", "Repeats", help), &mut rules.max_repeats, Bounds::SHARE, "share");
    form.flag(("whole_pool", "Whole pool", "Every enemy of the pool appears in the level."), &mut rules.whole_pool);
    form.flag(
        ("distinct_neighbours", "Groups differ", "No two adjacent groups are alike."),
        &mut rules.distinct_neighbours,
    );
    let help = "Generate makes the pause before each wave follow the curve, unless you have set the delays.";
    form.flag(("pauses", "Paced pauses", help), &mut rules.pauses);
}

fn enemies_ui(
    form: &mut Form,
    rules: &mut Vec<EnemyRule>,
    enemies: &[Enemy],
    paths: &[Path],
    difficulties: &[Difficulty],
) {
    rules.retain_mut(|rule| {
        let id = rule.enemy.to_string();
        let remove = form.row(("enemies", &id, "The rules for this enemy."), |ui| {
            inputs::icon(ui, "🗑", &format!("Remove the rules for {id}"))
        });
        form.ui.push_id(&id, |ui| {
            let mut form = Form::new(ui, Section::Project);
            form.optional(
                ("", "  First wave", "It is not sent before this wave."),
                &mut rule.first_wave,
                3,
                Bounds(1.0, 1e3),
            );
            form.optional(("", "  Cap", "The most of it in one wave."), &mut rule.cap, 5, Bounds(0.0, 1e4));
            form.optional(("", "  Debut", Role::Debut.help()), &mut rule.debut, 3, Bounds(1.0, 1e3));
            form.flag(("", "  Boss", Role::Boss.help()), &mut rule.only_where_named);
            if paths.len() > 1 || !rule.paths.is_empty() {
                form.row(("", "  Paths", "The paths that it may take. With none ticked, it may take any."), |ui| {
                    inputs::subset(ui, "Paths", &mut rule.paths, paths.iter().map(|path| &path.id))
                });
            }
            if !difficulties.is_empty() || !rule.difficulties.is_empty() {
                form.row(
                    (
                        "",
                        "  Only on",
                        "The difficulties that have it. With none ticked, all do, and so does the level itself.",
                    ),
                    |ui| {
                        inputs::subset(
                            ui,
                            "Difficulties",
                            &mut rule.difficulties,
                            difficulties.iter().map(|it| &it.name),
                        )
                    },
                );
            }
        });
        !remove.clicked()
    });
    form.ui.menu_button("Add Rule", |ui| {
        layout::short_list(ui, |ui| {
            for enemy in enemies {
                if rules.iter().all(|rule| rule.enemy != enemy.id) && ui.button(&enemy.id.0).clicked() {
                    rules.push(EnemyRule { enemy: enemy.id.clone(), first_wave: Some(3), ..EnemyRule::default() });
                }
            }
        });
    });
}

fn genes_ui(form: &mut Form, rules: &mut Rules) {
    let help = "Let the search set each group's spacing, in seconds.";
    form.optional_span(("spacing", "Spacings", help), &mut rules.spacing, Span(0.3, 1.5), Bounds::SECONDS);
    let help = "Send enemies down the first path, down any path, or down every path at once.";
    form.choice(
        ("lanes", "Lanes", help),
        &mut rules.lanes,
        [(Lanes::First, "first"), (Lanes::Any, "any"), (Lanes::Mirrored, "mirrored")],
    );
    form.flag(("overlap", "Overlap", "Let a group start before the one ahead has finished."), &mut rules.overlap);
    form.flag(
        ("interleave", "Interleave", "Let types be woven together: medic, tank, tank, medic…"),
        &mut rules.interleave,
    );
    let help = "Let the search multiply each wave's HP by a factor in this range.";
    form.optional_span(("hp_scale", "HP scales", help), &mut rules.hp_scale, Span(0.8, 4.0), Bounds::HP_SCALE);
    let help = "The share by which the HP scale may differ from one wave to the next.";
    form.number(("hp_step", "HP step", help), &mut rules.hp_step, Bounds::SHARE, "share");
    form.flag(("one_gap", "One gap", "For a spawner that knows one spacing a wave."), &mut rules.one_gap);
}
