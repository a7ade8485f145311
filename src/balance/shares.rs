//! Where the gold of the best play goes, and where its damage comes from.

use std::collections::BTreeMap;

use crate::expert::{BestPlay, Watch, toughened};
use crate::model::{Action, Layout};
use crate::player::{Builder, Halt, Run, Stage};
use crate::sim::{Command, Dealer, Point, Replay, TowerKind, World};

/// One family's part of a whole, from 0 to 1.
#[derive(Clone, Debug)]
pub struct Shares {
    pub overall: f64,
    pub by_wave: Vec<f64>,
}

type ByFamily = BTreeMap<TowerKind, f64>;

/// The best play, against the toughest waves that it clears.
pub struct Account {
    /// By wave: all the gold spent so far, and the HP that towers took off that wave.
    gold: Vec<ByFamily>,
    damage: Vec<ByFamily>,
    /// The site whose towers dealt most, and its share.
    pub busiest_site: Option<(Point, f64)>,
}

impl Account {
    pub fn of(stage: &Stage, best: &BestPlay, watch: Watch) -> Result<Self, Halt> {
        let (arena, script) = (&stage.arena, toughened(&stage.script(), best.multiplier_shown()));
        let player = Builder::fixed(stage, &Layout { builds: best.builds.clone(), ..Layout::default() });
        let deeds = Run::new(stage, player.dice).finish(stage, &player, &script, &mut (), watch.cancel)?.deeds;
        let [mut gold, mut damage] = [(); 2].map(|()| vec![ByFamily::new(); arena.wave_count()]);
        for deed in &deeds {
            if let Command::Tower(Action::Build | Action::Upgrade, tower) = deed.command {
                for so_far in gold.iter_mut().skip(deed.wave) {
                    *so_far.entry(arena.family_of(tower.kind)).or_default() += arena[tower.kind].cost.coins();
                }
            }
        }

        let (start, mut by_site) = (World::new(arena, player.dice), BTreeMap::new());
        let replay = Replay::record(arena.clone(), script, start, deeds, None, || watch.check().is_err());
        for (wave, record) in replay.ok_or(Halt::Cancelled)?.waves {
            let mut dealers = Vec::from_iter(record.damage);
            dealers.sort_by_key(|(_, (tower, _))| (tower.kind, tower.at.x, tower.at.y));
            for (dealer, (tower, hp)) in dealers {
                let barracks =
                    || arena.buyable().find(|&own| arena[own].troop.is_some_and(|own| arena[own].weapon == tower.kind));
                let owner = if let Dealer::Site(at) = dealer {
                    *by_site.entry((at.x, at.y)).or_insert(0.0) += hp;
                    Some(tower.kind)
                } else {
                    barracks()
                };
                if let Some(kind) = owner {
                    *damage[wave].entry(arena.family_of(kind)).or_default() += hp;
                }
            }
        }
        let all: f64 = by_site.values().sum();
        let busiest = by_site.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Ok(Self { gold, damage, busiest_site: busiest.map(|((x, y), hp)| (Point { x, y }, share(hp, all))) })
    }

    /// Of the gold, and of the damage.
    pub fn shares(&self, family: TowerKind) -> [Shares; 2] {
        let over = |waves: &[ByFamily]| {
            share(
                waves.iter().filter_map(|wave| wave.get(&family)).sum(),
                waves.iter().flat_map(ByFamily::values).sum(),
            )
        };
        [(&self.gold, self.gold.len() - 1), (&self.damage, 0)].map(|(waves, first)| Shares {
            overall: over(&waves[first..]),
            by_wave: waves.chunks(1).map(over).collect(),
        })
    }
}

fn share(part: f64, whole: f64) -> f64 {
    if part > 0.0 { part / whole } else { 0.0 }
}
