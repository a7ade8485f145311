//! Random statuses, abilities and rules of real games, to add to a random level.

use wavewright::unstable::model::effects::Zone;
use wavewright::unstable::model::{Ability, Frames, Order, OrderKind, Owner, Player, Project, Reach, Split, Status};
use wavewright::unstable::model::{Tag, Targeting, Tower, Track, TrackStep, Trigger};

use crate::levels::Dice;

const STATUSES: usize = 6;

impl Dice {
    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())].clone()
    }

    fn maybe(&mut self, chance: f64, least: f64, most: f64) -> Option<f64> {
        self.chance(chance).then(|| self.number(least, most))
    }

    fn tags(&mut self) -> Vec<Tag> {
        ["red", "big"].into_iter().filter(|_| self.chance(0.5)).map(Tag::from).collect()
    }

    fn status(&mut self, index: usize) -> Status {
        Status {
            stacks: 1 + self.below(3) as u32,
            group: self.pick(&["", "", "", "slow", "curse"]).to_owned(),
            speed: self.maybe(0.4, 0.0, 2.5).unwrap_or(1.0),
            damage_taken: self.maybe(0.3, 0.0, 2.0).unwrap_or(1.0),
            armour: self.maybe(0.2, -5.0, 5.0).unwrap_or(0.0),
            dot: self.maybe(0.25, 1.0, 25.0).unwrap_or(0.0),
            regen: self.maybe(0.2, 1.0, 25.0).unwrap_or(0.0),
            hidden: self.chance(0.3).then(|| self.chance(0.5)),
            stunned: index > 1 && self.chance(0.15),
            damage: self.maybe(0.3, 0.0, 2.0).unwrap_or(1.0),
            fire_rate: self.maybe(0.3, 0.3, 3.0).unwrap_or(1.0),
            range: self.maybe(0.12, 0.3, 2.0).unwrap_or(1.0),
            boost: self.maybe(0.1, 0.1, 1.0).unwrap_or(0.0),
            detects: self.chance(0.25).then(|| self.chance(0.7)),
            ..Status::new(&index.to_string(), self.maybe(0.8, 0.02, 4.0))
        }
    }

    /// It may summon, or turn an enemy into, only one of the first `kinds`, so that there is no cycle.
    fn ability(&mut self, owner: Owner, kinds: usize) -> Ability {
        let when = self.pick(&[owner.triggers(), &[Trigger::Every]].concat());
        let status = |dice: &mut Self, among: usize| Some(dice.below(among).to_string().as_str().into());
        match when {
            Trigger::WaveEnd => {
                return Ability { gold: Some(self.number(0.0, 9.0)), ..Ability::new(when, Reach::Itself) };
            }
            Trigger::Standing => {
                let to = self.pick(&[Reach::Itself, Reach::Towers, Reach::Towers]);
                return Ability { apply: status(self, 2), ..Ability::new(when, to) };
            }
            _ => {}
        }
        let mut reaches = vec![Reach::Enemies, Reach::Enemies, Reach::Towers, Reach::Troops];
        reaches.extend([Reach::Itself, Reach::Itself, Reach::Road].into_iter().filter(|_| owner != Owner::Zone));
        reaches.extend([Reach::Target; 4].into_iter().filter(|_| when.has_target()));
        let mut ability = Ability::new(when, self.pick(&reaches));
        ability.set_trigger(when);
        ability.interval *= self.number(0.02, 0.8);
        ability.share *= self.number(0.1, 2.0);
        ability.cooldown *= self.number(0.02, 0.3);
        ability.radius = if ability.to.has_radius() { self.number(0.0, 4.0) } else { 0.0 };
        ability.most = self.pick(&[0, 0, 0, 1, 3]);
        ability.tag = self.tags().pop().filter(|_| self.chance(0.3));
        ability.chance = self.maybe(0.25, 0.1, 0.9).unwrap_or(1.0);
        self.add_effects(&mut ability, owner, kinds);
        if ability.effects().is_empty() {
            ability.apply = status(self, STATUSES);
        }
        ability
    }

    fn add_effects(&mut self, ability: &mut Ability, owner: Owner, kinds: usize) {
        let (to, is_enemy) = (ability.to, owner == Owner::Enemy);
        if to != Reach::Road {
            ability.apply = self.chance(0.3).then(|| self.below(STATUSES).to_string().as_str().into());
            ability.damage = self.maybe(0.2, 1.0, 30.0);
            ability.damage_share = self.maybe(0.05, 0.0, 0.5);
            ability.heal = self.maybe(0.1, 1.0, 30.0);
            ability.heal_share = self.maybe(0.1, 0.0, 0.5);
        }
        if to == Reach::Enemies || to == if is_enemy { Reach::Itself } else { Reach::Target } {
            ability.shield = self.maybe(0.1, 1.0, 20.0);
            ability.knockback = self.maybe(0.1, 0.1, 2.0);
        }
        ability.gold = self.maybe(0.1, 0.0, 5.0);
        if kinds > 0 && (is_enemy || to == Reach::Target) {
            let often = if is_enemy { 0.2 } else { 0.04 };
            let enemy = |dice: &mut Self| dice.below(kinds).to_string().as_str().into();
            ability.spawn =
                self.chance(often).then(|| vec![Split { enemy: enemy(self), count: 1 + self.below(2) as u32 }]);
            ability.r#become = self.chance(often).then(|| enemy(self));
        }
        if owner != Owner::Zone && (to == Reach::Road || self.chance(0.1)) {
            let abilities = (0..=self.below(2)).map(|_| self.ability(Owner::Zone, 0)).collect();
            let (radius, duration) = (self.number(0.2, 2.0), Some(self.number(0.0, 4.0)));
            ability.zone = Some(Zone { radius, duration, charges: self.below(3) as u32, abilities });
        }
    }

    fn abilities(&mut self, owner: Owner, kinds: usize) -> Vec<Ability> {
        (0..self.pick(&[0, 1, 1, 2])).map(|_| self.ability(owner, kinds)).collect()
    }

    fn add_real_rules(&mut self, tower: &mut Tower) {
        tower.targeting = if self.chance(0.1) { Targeting::Oldest } else { tower.targeting };
        (tower.keeps_target, tower.aims_early) = (self.chance(0.2), self.chance(0.2));
        (tower.collides, tower.leads) = (self.chance(0.3), self.chance(0.4));
        (tower.splash_fades, tower.fizzles) = (self.chance(0.3), self.chance(0.3));
        (tower.chases, tower.chain_fades_once) = (self.chance(0.3), self.chance(0.3));
        (tower.ring, tower.turn_time) = (self.chance(0.1), self.maybe(0.2, 0.1, 4.0).unwrap_or(0.0));
        (tower.leads_blindly, tower.scatter) = (self.chance(0.2), self.maybe(0.2, 0.0, 1.0).unwrap_or(0.0));
        tower.overshoot = self.maybe(0.3, 0.0, 4.0).unwrap_or(0.0);
        tower.jams = self.chance(0.2);
        tower.muzzle = self.maybe(0.3, 0.0, 1.5).unwrap_or(0.0);
        tower.cone = self.maybe(0.1, 10.0, 200.0).unwrap_or(0.0);
        tower.beam = self.maybe(0.1, 0.1, 2.0).unwrap_or(0.0);
        (tower.targets, tower.chain_branches) = (self.pick(&[1, 1, 1, 3]), self.pick(&[1, 2]));
        tower.armour_pierce = self.maybe(0.2, 0.0, 1.0).unwrap_or(0.0);
        tower.cost_growth = self.maybe(0.15, 0.0, 0.5).unwrap_or(0.0);
        tower.bonus = self.tags().into_iter().filter_map(|tag| Some((tag, self.maybe(0.3, 0.0, 3.0)?))).collect();
    }

    pub fn add_abilities(&mut self, project: &mut Project) {
        project.statuses = (0..STATUSES).map(|index| self.status(index)).collect();
        project.min_damage = self.maybe(0.3, 0.0, 0.5).unwrap_or(0.0);
        project.whole_damage = self.chance(0.2);
        project.frames = self.chance(0.1).then(|| Frames { rate: 24.0, late: self.below(2) as u32 });
        let has_bodies = self.chance(0.4);
        for (index, enemy) in project.enemies.iter_mut().enumerate() {
            (enemy.hidden, enemy.tags, enemy.abilities) =
                (self.chance(0.2), self.tags(), self.abilities(Owner::Enemy, index));
            enemy.regen_share = self.maybe(0.1, 0.0, 0.1).unwrap_or(0.0);
            enemy.corpse_time = self.maybe(0.3, 0.0, 3.0).unwrap_or(0.0);
            let fields = [&mut enemy.body_radius, &mut enemy.sway, &mut enemy.speed_spread, &mut enemy.hp_spread];
            fields
                .into_iter()
                .filter(|_| has_bodies)
                .for_each(|field| *field = self.maybe(0.4, 0.05, 0.6).unwrap_or(0.0));
        }
        for tower in &mut project.towers {
            (tower.detects, tower.tags, tower.abilities) =
                (self.chance(0.3), self.tags(), self.abilities(Owner::Tower, 1));
            self.add_real_rules(tower);
        }
        let level = &mut project.levels[0];
        let troops = project.towers.iter_mut().flat_map(|tower| &mut tower.soldiers);
        let troops = troops.chain(level.spells.iter_mut().flat_map(|spell| &mut spell.soldiers));
        for troop in troops.chain(level.heroes.iter_mut().map(|hero| &mut hero.unit)) {
            (troop.detects, troop.tags, troop.abilities) =
                (self.chance(0.3), self.tags(), self.abilities(Owner::Troop, 1));
        }
        let is_fixed = matches!(level.player, Player::Fixed(_));
        let wanders = if is_fixed { 0.4 } else { 0.05 };
        level.map.paths.iter_mut().for_each(|path| path.wanders = path.maze && self.chance(wanders));
        for wave in &mut level.waves {
            wave.bonus_lives = self.pick(&[0, 0, 2]);
            for group in &mut wave.groups {
                group.hp_scale = self.maybe(0.2, 0.5, 3.0);
                group.status = self.chance(0.2).then(|| self.below(STATUSES).to_string().as_str().into());
            }
        }
        self.add_weapon_and_tracks(project);
        self.add_uses(project);
    }

    /// The last row of the table is an upgrade that no build goes on from, so it is the one that gets tracks.
    fn add_weapon_and_tracks(&mut self, project: &mut Project) {
        let (model, last) = (self.pick(&project.towers), project.towers.len() - 1);
        let weapon_of = (0..2).map(|_| self.pick(&project.towers).id).collect();
        let weapon = Tower { id: "weapon".into(), weapon_of, upgrades_from: None, soldiers: None, ..model };
        project.towers.extend(self.chance(0.4).then_some(weapon));
        let step = |dice: &mut Self| TrackStep {
            damage: dice.number(1.0, 2.0),
            range: dice.number(1.0, 1.5),
            abilities: dice.abilities(Owner::Tower, 0),
            ..TrackStep::new(dice.number(0.0, 30.0))
        };
        let tracks = ["a", "b"].map(|id| Track { id: id.to_owned(), steps: vec![step(self), step(self)] });
        project.towers[last].tracks.extend(tracks.into_iter().filter(|_| self.chance(0.3)));
    }

    fn add_uses(&mut self, project: &mut Project) {
        let Player::Fixed(layout) = &mut project.levels[0].player else { return };
        for build in layout.builds.clone() {
            let order = Order {
                action: OrderKind::Use,
                id: build.tower.0,
                at: Some(build.at),
                wave: build.wave,
                time: self.number(0.0, 6.0),
            };
            layout.orders.insert(layout.orders.partition_point(|other| other.wave <= order.wave), order);
        }
    }
}
