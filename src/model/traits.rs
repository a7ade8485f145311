//! The optional rules that a row uses: in a word or two for a designer, and in a phrase for one who has never seen it.

use super::words::capitalised;
use super::{Ability, DamageType, Enemy, Hits, Owner, Project, Spell, Tower};

/// Whether the row has it, its word and its phrase. Either may be empty.
type Trait<'a> = (bool, &'a str, &'a str);

fn words<'a>(traits: &'a [Trait]) -> impl Iterator<Item = String> + 'a {
    traits.iter().filter(|&&(has, word, _)| has && !word.is_empty()).map(|&(_, word, _)| word.to_owned())
}

fn phrases<'a>(traits: &'a [Trait]) -> impl Iterator<Item = String> + 'a {
    traits.iter().filter(|&&(has, _, phrase)| has && !phrase.is_empty()).map(|&(.., phrase)| phrase.to_owned())
}

/// For a list that has no project at hand.
fn ability_words(abilities: &[Ability]) -> impl Iterator<Item = String> {
    abilities.iter().map(|ability| ability.title(&Project::default()).to_owned())
}

/// The parts as one sentence, and then a sentence for each ability.
fn sentences(parts: impl Iterator<Item = String>, project: &Project, owner: Owner, abilities: &[Ability]) -> String {
    let first = format!("{}.", capitalised(&Vec::from_iter(parts).join(", ")));
    abilities.iter().fold(first, |text, ability| format!("{text} {}", ability.sentence(project, owner)))
}

/// Whole from 10 up, and to one place below that.
fn rounded(value: f64) -> f64 {
    if value >= 10.0 { value.round() } else { (value * 10.0).round() / 10.0 }
}

impl Enemy {
    fn all_traits(&self) -> Vec<Trait<'static>> {
        let shoots = self.is_armed() && self.attack_range > 0.0;
        vec![
            (self.flying, "flies", "flies"),
            (self.hidden, "hidden", "hidden from towers that do not detect"),
            (self.swarm.is_some(), "swarm", "swarms"),
            (self.armour > 0.0 || self.resist > 0.0, "armour", ""),
            (self.armour > 0.0, "", "armoured against weak hits"),
            (self.resist > 0.0, "", "resists damage"),
            (self.shield > 0.0, "shield", "shielded"),
            (self.regen > 0.0 || self.regen_share > 0.0, "regenerates", "heals itself"),
            (self.heal > 0.0, "heals", "heals others"),
            (self.dodge > 0.0, "dodges", "dodges"),
            (self.slow_immune, "no slow", "cannot be slowed"),
            (self.stun_immune, "no stun", "cannot be stunned"),
            (self.knockback_immune, "no knockback", "cannot be pushed"),
            (self.unblockable, "unblockable", "slips past soldiers"),
            (self.attack_damage > 0.0 && !shoots, "melee", ""),
            (self.attack_damage > 0.0 && shoots, "ranged", ""),
            (shoots && self.attack_targets.takes_soldiers(), "", "shoots soldiers"),
            (self.is_armed() && self.attack_targets.takes_towers(), "attacks towers", "attacks towers"),
            (self.disable_time > 0.0, "disables", ""),
            (self.taunt, "taunts", "draws fire"),
            (!self.splits.is_empty(), "splits", ""),
            (self.speed_spread + self.hp_spread + self.sway > 0.0, "rolled", ""),
        ]
    }

    pub fn traits(&self) -> Vec<String> {
        let multipliers = self.multipliers.iter().map(|(kind, factor)| format!("{kind} ×{factor}"));
        let lives = (self.lives != 1).then(|| format!("{} lives", self.lives));
        words(&self.all_traits()).chain(ability_words(&self.abilities)).chain(multipliers).chain(lives).collect()
    }

    pub fn description(&self, project: &Project) -> String {
        let numbers = [format!("{} HP", rounded(self.hp)), format!("speed {}", rounded(self.speed))];
        let types = self.multipliers.iter().filter(|&(_, &factor)| factor != 1.0).map(|(kind, &factor)| match factor {
            0.0 => format!("immune to {kind}"),
            ..1.0 => format!("resists {kind}"),
            _ => format!("weak to {kind}"),
        });
        let splits = self
            .splits
            .iter()
            .map(|split| format!("splits into {} ×{}", project.enemy_title(&split.enemy), split.count));
        let lives = (self.lives != 1).then(|| format!("costs {} lives", self.lives));
        let (traits, tags) = (self.all_traits(), self.tags.iter().map(ToString::to_string));
        let parts = numbers.into_iter().chain(tags).chain(phrases(&traits)).chain(types).chain(splits).chain(lives);
        sentences(parts, project, Owner::Enemy, &self.abilities)
    }
}

impl Tower {
    fn all_traits(&self) -> Vec<Trait<'static>> {
        vec![
            (self.hits == Hits::Air, "air only", "hits only flyers"),
            (self.hits == Hits::Ground, "ground only", "cannot hit flyers"),
            (self.detects, "detects", "sees hidden enemies"),
            (self.splash > 0.0, "splash", "hits a group"),
            (self.soldiers.is_some(), "soldiers", ""),
            (self.durability > 0.0, "destructible", "can be destroyed"),
            (self.aura, "aura", "hits all in range"),
            (self.ring, "ring", "fires all round"),
            (self.targets > 1 && !self.ring, "several targets", "shoots several at once"),
            (self.cone > 0.0, "cone", "hits all in a cone"),
            (self.beam > 0.0, "beam", "hits all in a beam"),
            (self.chain > 0, "chain", "jumps between enemies"),
            (self.pierce > 0, "pierce", "shoots through a line"),
            (self.collides, "collides", ""),
            (!self.homing && !self.shots_collide(), "no homing", ""),
            (self.min_range > 0.0, "min range", "cannot hit up close"),
            (self.wind_up > 0.0, "winds up", ""),
            (self.turn_time > 0.0, "turns", ""),
            (self.jams, "jams", "stops for good if its target leaks"),
            (self.ramp > 0.0, "ramps up", "grows stronger on one target"),
            (self.has_chance(), "chance", ""),
            (self.miss_chance > 0.0 || !self.shots_follow_target(), "", "can miss"),
            (self.stun > 0.0, "stun", "stuns"),
            (self.knockback > 0.0, "knockback", "pushes back"),
            (self.earns > 0.0, "earns", "earns gold each wave"),
            (self.slow > 0.0, "slow", "slows"),
            (self.dot > 0.0, "burn", "burns"),
            (self.boost > 0.0 || self.boost_flat > 0.0, "boost", "strengthens towers near it"),
            (self.strip > 0.0, "strips armour", "strips armour"),
            (self.armour_pierce > 0.0, "pierces armour", "pierces armour"),
            (!self.tracks.is_empty(), "tracks", "has upgrades that are bought apart"),
            (self.cost_growth > 0.0, "grows dearer", "each one makes the next dearer"),
        ]
    }

    pub fn traits(&self) -> Vec<String> {
        let base = self.upgrades_from.iter().map(|base| format!("from {base}"));
        let owners = self.weapon_of.iter().map(|owner| format!("weapon of {owner}"));
        let bonuses = self.bonus.iter().map(|(tag, factor)| format!("{tag} ×{factor}"));
        let traits = self.all_traits();
        let all = base.chain(owners).chain(words(&traits)).chain(ability_words(&self.abilities)).chain(bonuses);
        all.chain(self.damage_type.as_ref().map(DamageType::to_string)).collect()
    }

    pub fn description(&self, project: &Project) -> String {
        let weapons = Vec::from_iter(project.towers.iter().filter(|weapon| weapon.weapon_of.contains(&self.id)));
        if self.is_inert() && weapons.is_empty() {
            return "Only stands in the way.".to_owned();
        }
        let kind = self.damage_type.as_ref().map(|kind| format!("{kind} ")).unwrap_or_default();
        let damage = format!("{} {kind}damage a second", rounded(self.damage_per_second()));
        let range = format!("range {}", rounded(self.range));
        let numbers = [
            (self.soldiers.is_some(), "", "sends out soldiers"),
            (self.damage_per_second() > 0.0, "", &damage),
            (self.range > 0.0, "", &range),
        ];
        let bonuses = self.bonus.iter().map(|(tag, factor)| format!("damage ×{factor} against {tag}"));
        let traits = self.all_traits();
        let text =
            sentences(phrases(&numbers).chain(phrases(&traits)).chain(bonuses), project, Owner::Tower, &self.abilities);
        let of_soldiers = self.soldiers.iter().flat_map(|troop| &troop.abilities);
        let text = of_soldiers
            .fold(text, |text, ability| format!("{text} Each soldier: {}.", ability.clause(project, Owner::Troop)));
        // A table that is being edited may have a weapon of a weapon.
        let weapons = weapons.into_iter().filter(|_| self.weapon_of.is_empty());
        weapons.fold(text, |text, weapon| format!("{text} {}: {}", weapon.title(), weapon.description(project)))
    }
}

impl Spell {
    /// Reads on from its name.
    pub fn description(&self) -> String {
        let effects = [
            (self.damage > 0.0, "", "hurts"),
            (self.stun > 0.0, "", "stuns"),
            (self.slow > 0.0, "", "slows"),
            (self.knockback > 0.0, "", "pushes back"),
        ];
        let effects = Vec::from_iter(phrases(&effects));
        let blast = (!effects.is_empty()).then(|| format!("{} a group", effects.join(" and ")));
        let parts =
            Vec::from_iter(blast.into_iter().chain(self.soldiers.is_some().then(|| "calls in soldiers".to_owned())));
        if parts.is_empty() { "does nothing".to_owned() } else { parts.join(" and ") }
    }
}
