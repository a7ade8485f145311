//! The optional rules that a row uses, in a word or two each.

use super::{DamageType, Enemy, Hits, Tower};

impl Enemy {
    pub fn traits(&self) -> Vec<String> {
        let words = words_for([
            (self.flying, "flies"),
            (self.swarm.is_some(), "swarm"),
            (self.armour > 0.0 || self.resist > 0.0, "armour"),
            (self.shield > 0.0, "shield"),
            (self.regen > 0.0, "regenerates"),
            (self.heal > 0.0, "heals"),
            (self.dodge > 0.0, "dodges"),
            (self.slow_immune, "no slow"),
            (self.stun_immune, "no stun"),
            (self.knockback_immune, "no knockback"),
            (self.unblockable, "unblockable"),
            (self.attack_damage > 0.0 && self.attack_range == 0.0, "melee"),
            (self.attack_damage > 0.0 && self.attack_range > 0.0, "ranged"),
            (self.is_armed() && self.attack_targets.takes_towers(), "attacks towers"),
            (self.disable_time > 0.0, "disables"),
            (self.taunt, "taunts"),
            (!self.splits.is_empty(), "splits"),
        ]);
        let multipliers = self.multipliers.iter().map(|(kind, factor)| format!("{kind} ×{factor}"));
        words.chain(multipliers).chain((self.lives != 1).then(|| format!("{} lives", self.lives))).collect()
    }
}

impl Tower {
    pub fn traits(&self) -> Vec<String> {
        let words = words_for([
            (self.hits == Hits::Air, "air only"),
            (self.hits == Hits::Ground, "ground only"),
            (self.splash > 0.0, "splash"),
            (self.soldiers.is_some(), "soldiers"),
            (self.durability > 0.0, "destructible"),
            (self.aura, "aura"),
            (self.chain > 0, "chain"),
            (self.pierce > 0, "pierce"),
            (!self.homing, "no homing"),
            (self.min_range > 0.0, "min range"),
            (self.wind_up > 0.0, "winds up"),
            (self.ramp > 0.0, "ramps up"),
            (self.has_chance(), "chance"),
            (self.stun > 0.0, "stun"),
            (self.knockback > 0.0, "knockback"),
            (self.earns > 0.0, "earns"),
            (self.slow > 0.0, "slow"),
            (self.dot > 0.0, "burn"),
            (self.boost > 0.0 || self.boost_flat > 0.0, "boost"),
            (self.strip > 0.0, "strips armour"),
        ]);
        let base = self.upgrades_from.iter().map(|base| format!("from {base}"));
        base.chain(words).chain(self.damage_type.as_ref().map(DamageType::to_string)).collect()
    }
}

/// The words whose rule is on.
fn words_for<const N: usize>(rules: [(bool, &str); N]) -> impl Iterator<Item = String> {
    rules.into_iter().filter(|rule| rule.0).map(|rule| rule.1.to_owned())
}
