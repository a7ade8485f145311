//! What a designer has said that each wave is about.

use super::{EnemyId, EnemyRule, Level, Metric, Player, limits};

impl Level {
    /// The clear rate that is asked for. Only a crowd has one.
    pub fn wanted_clear_rate(&self) -> Option<f64> {
        self.clear_rate.filter(|_| matches!(self.player, Player::Crowd(_)))
    }

    /// What the drawn curve is multiplied by.
    pub fn target_factor(&self) -> f64 {
        self.wanted_clear_rate().map_or(1.0, |_| self.curve_scale)
    }

    /// The drawn target, scaled to meet the clear rate.
    pub fn target(&self, wave: usize) -> f64 {
        self.waves[wave].target * self.target_factor()
    }

    pub fn targets(&self) -> Vec<f64> {
        (0..self.waves.len()).map(|wave| self.target(wave)).collect()
    }

    /// The enemies whose first appearance is this wave, counted from 0.
    pub fn debuts(&self, wave: usize) -> impl Iterator<Item = &EnemyId> {
        self.rules
            .enemies
            .iter()
            .filter(move |rule| rule.debut == Some(wave as u32 + 1) && rule.difficulties.is_empty())
            .map(|rule| &rule.enemy)
    }

    /// The wave's own feature, and those that debut in it.
    pub fn features(&self, wave: usize) -> impl Iterator<Item = &EnemyId> {
        let own = self.waves[wave].feature.as_ref().filter(|id| self.may_send(id));
        own.into_iter().chain(self.debuts(wave).filter(move |&id| Some(id) != own))
    }

    /// All that the wave must send.
    pub fn named_in(&self, wave: usize) -> impl Iterator<Item = &EnemyId> {
        let others = self.waves[wave].escort.iter().chain(&self.waves[wave].require);
        self.features(wave).chain(others.filter(|id| self.may_send(id)))
    }

    /// False for one that only its difficulties have.
    fn may_send(&self, enemy: &EnemyId) -> bool {
        self.rule_for(enemy).is_none_or(|rule| rule.difficulties.is_empty())
    }

    /// Those of [`Self::named_in`] that come only where they are named.
    pub fn bosses_in(&self, wave: usize) -> impl Iterator<Item = &EnemyId> {
        let bosses = self.rules.enemies.iter().filter(|rule| rule.only_where_named).map(|rule| &rule.enemy);
        bosses.filter(move |&boss| self.named_in(wave).any(|id| id == boss))
    }

    /// Whether the wave sends the enemy, or must.
    pub fn has_in(&self, wave: usize, enemy: &EnemyId) -> bool {
        self.waves[wave].groups.iter().map(|group| &group.enemy).chain(self.named_in(wave)).any(|id| id == enemy)
    }

    pub fn rule_for(&self, enemy: &EnemyId) -> Option<&EnemyRule> {
        self.rules.enemies.iter().find(|rule| rule.enemy == *enemy)
    }

    /// A rule is made if the change needs one, and dropped if the change leaves it saying nothing.
    pub fn change_rule(&mut self, enemy: &EnemyId, change: impl FnOnce(&mut EnemyRule)) {
        let (rules, empty) = (&mut self.rules.enemies, EnemyRule { enemy: enemy.clone(), ..EnemyRule::default() });
        let at = rules.iter().position(|rule| rule.enemy == *enemy).unwrap_or(rules.len());
        let before = rules.get(at).unwrap_or(&empty);
        let mut rule = before.clone();
        change(&mut rule);
        if rule != *before {
            rules.splice(at..rules.len().min(at + 1), (rule != empty).then_some(rule));
        }
    }

    /// The first wave that asks for a load that cannot exist, and what is wrong with it.
    pub fn impossible_target(&self) -> Option<(usize, String)> {
        let most = limits::LOAD;
        let wave = self.waves.iter().position(|wave| self.metric == Metric::Load && wave.target > most)?;
        let target = self.waves[wave].target;
        let cause = format!(
            "is {target}, but no load is above {most}, and at 1 a wave starts to leak; for {target}%, write {}",
            target / 100.0
        );
        Some((wave, cause))
    }
}
