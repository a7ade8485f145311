//! The fast engine and the replay against the reference, on random maps, tables and waves with every rule on.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use wavewright::unstable::model::{Enemy, Group, Hits, Level, Path, Project, Split, Spot, Targeting, Tower};
use wavewright::unstable::sim::{Arena, Defence, Fast, Fighter, Placed, Reference, Replay, Schedule, Ticks, TowerKind};

struct Dice(Rng);

impl Dice {
    /// Often a round number, since ties and exact boundaries are where engines part.
    fn number(&mut self, least: f64, most: f64) -> f64 {
        let value = self.0.random_range(least..most);
        if self.chance(0.6) { ((value * 2.0).round() / 2.0).clamp(least, most) } else { value }
    }

    fn sometimes(&mut self, least: f64, most: f64) -> f64 {
        if self.chance(0.3) { self.number(least, most) } else { 0.0 }
    }

    fn chance(&mut self, chance: f64) -> bool {
        self.0.random_bool(chance)
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.random_range(0..limit)
    }

    fn spot(&mut self) -> Spot {
        Spot { x: self.number(0.0, 9.0), y: self.number(0.0, 6.0) }
    }

    fn enemy(&mut self, index: usize) -> Enemy {
        let split = (index > 0 && self.chance(0.25))
            .then(|| Split { enemy: format!("{}", self.below(index)).as_str().into(), count: 2 });
        Enemy {
            hp: self.number(5.0, 250.0),
            speed: self.number(0.5, 6.0),
            spacing: self.number(0.0, 2.0),
            lives: self.below(3) as u32,
            armour: self.sometimes(1.0, 8.0),
            resist: self.sometimes(0.1, 1.0),
            shield: self.sometimes(5.0, 60.0),
            multipliers: [("fire".into(), self.number(0.0, 2.0))].into(),
            slow_immune: self.chance(0.2),
            flying: self.chance(0.3),
            taunt: self.chance(0.15),
            regen: self.sometimes(1.0, 20.0),
            heal: self.sometimes(1.0, 30.0),
            heal_range: self.number(0.0, 3.0),
            heal_interval: self.number(0.01, 2.0),
            heal_immune: self.chance(0.2),
            splits: split.into_iter().collect(),
            ..Enemy::new(&index.to_string())
        }
    }

    fn tower(&mut self, index: usize) -> Tower {
        use Targeting::{Closest, First, Last, Locked, Strongest, Weakest};
        Tower {
            damage: self.number(0.0, 30.0),
            interval: if self.chance(0.05) { 20.0 } else { self.number(0.01, 2.0) },
            range: self.number(0.5, 4.0),
            targeting: [Locked, Locked, First, Last, Strongest, Weakest, Closest][self.below(7)],
            hits: [Hits::Both, Hits::Both, Hits::Ground, Hits::Air][self.below(4)],
            damage_type: self.chance(0.3).then(|| "fire".into()),
            splash: self.sometimes(0.5, 2.0),
            slow: self.sometimes(0.1, 1.0),
            slow_time: self.number(0.0, 3.0),
            dot: self.sometimes(1.0, 30.0),
            dot_time: self.number(0.0, 4.0),
            projectile_speed: self.sometimes(0.5, 12.0),
            aura: self.chance(0.15),
            chain: self.sometimes(1.0, 4.0) as u32,
            chain_range: self.number(0.5, 3.0),
            chain_factor: self.number(0.3, 1.0),
            boost: self.sometimes(0.1, 1.0),
            boost_flat: self.sometimes(1.0, 5.0),
            strip: self.sometimes(1.0, 6.0),
            strip_time: self.number(0.0, 3.0),
            ..Tower::new(&index.to_string())
        }
    }

    fn fight(&mut self) -> (Arena, Schedule, Defence) {
        let mut level = Level::new("random");
        level.time_limit = self.number(5.0, 60.0);
        level.map.paths = (0..=self.below(3))
            .map(|index| {
                let bends: Vec<_> = (0..=self.below(5)).map(|_| self.spot()).collect();
                Path { id: index.to_string().as_str().into(), points: [vec![Spot { x: -1.0, y: 3.0 }], bends].concat() }
            })
            .collect();
        level.waves[0].hp_scale = self.number(0.5, 2.0);
        level.waves[0].groups = (0..=self.below(5))
            .map(|_| {
                let start = self.chance(0.3).then(|| self.number(0.0, 25.0));
                Group {
                    path: Some(level.map.paths[self.below(level.map.paths.len())].id.clone()),
                    spacing: self.chance(0.3).then(|| self.number(0.0, 1.0)),
                    mix: start.is_none() && self.chance(0.2),
                    start,
                    ..Group::new(&self.below(4).to_string(), self.0.random_range(0..14))
                }
            })
            .collect();
        let (enemies, towers) = ((0..4).map(|at| self.enemy(at)).collect(), (0..5).map(|at| self.tower(at)).collect());
        let project = Project::new(enemies, towers, vec![level]);
        let arena = Arena::compile(&project, 0).unwrap();
        let standing = if self.chance(0.05) { 70 } else { self.below(10) };
        let placed = (0..standing).map(|_| Placed { kind: TowerKind(self.below(5)), at: self.spot().into() });
        let (wave, defence) =
            (Schedule::of(&arena, &project.levels[0].waves[0]), Defence::new(&arena, placed.collect()));
        (arena, wave, defence)
    }
}

fn random_fight(seed: u64) -> (Arena, Schedule, Defence) {
    Dice(Rng::seed_from_u64(seed)).fight()
}

#[test]
fn the_fast_engine_tells_the_same_story_as_the_reference() {
    let mut mixed_results = 0;
    for seed in 0..3_000 {
        let (arena, wave, defence) = random_fight(seed);
        let (multiplier, mut plain, mut fast) = ([1.0, 0.3, 2.0][seed as usize % 3], Vec::new(), Vec::new());
        let outcome = Reference(&arena).observe(&wave, &defence, multiplier, &mut plain);
        assert_eq!(Fast(&arena).observe(&wave, &defence, multiplier, &mut fast), outcome, "seed {seed}");
        assert_eq!(plain.iter().zip(&fast).find(|(a, b)| a != b), None, "seed {seed}");
        assert_eq!(plain.len(), fast.len(), "seed {seed}");
        assert_eq!(Fast(&arena).holds(&wave, &defence, multiplier, 0), Ok(outcome.leaks == 0), "seed {seed}");
        mixed_results += u32::from(outcome.leaks > 0 && outcome.gold.coins() > 0.0);
    }
    assert!(mixed_results > 800, "only {mixed_results} fights had both deaths and leaks");
}

#[test]
fn a_replay_ends_on_the_measured_figure_and_scrubs_both_ways() {
    for seed in 0..60 {
        let (arena, wave, defence) = random_fight(seed);
        let outcome = Fast(&arena).fight(&wave, &defence, 1.0, 0).unwrap();
        let mut replay = Replay::record(Arc::new(arena), wave, Arc::new(defence));
        let mut field_at =
            |tick| replay.scene_at(Ticks(tick)).enemies.iter().map(|own| (own.at, own.hp)).collect::<Vec<_>>();
        let middle = outcome.duration.0 / 2;
        let forwards = (0..=middle).map(&mut field_at).last().unwrap();
        field_at(outcome.duration.0);
        assert_eq!(field_at(middle), forwards, "seed {seed}");
        assert_eq!(replay.scene_at(Ticks::NEVER).so_far, outcome, "seed {seed}");
    }
}
