//! One turn's purchases: a maze's walls, a tower that earns gold, and then what gains most for its price.

use std::sync::Arc;

use super::character::{Character, Habit, Preference};
use crate::model::BuildTime;
use crate::player::memory::Approach;
use crate::player::playbook::{Market, Offer, Playbook, Prospects, Survey, Threats};
use crate::player::run::Run;
use crate::player::scripted::work_towards;
use crate::player::stage::Stage;
use crate::sim::{CompiledLevel, Gold, Placed, Point, TowerKind, Wake, World};

/// With each so many towers standing, it buys one more of a kind at a time.
const TOWERS_TO_A_BATCH: usize = 30;
/// What is left of the appeal of something that it must save for, for a skill of 0 and of 1.
const PATIENCE: [f64; 2] = [0.6, 0.9];
/// It saves for nothing that lacks more than this share of its earnings.
const MOST_LACKING: f64 = 0.3;
/// When it shares its gold out among the free sites, it counts on each wave to bring this many times what the last did,
/// and on earning at least as much again.
const INCOME_GROWTH: f64 = 1.5;
/// To a player who mixes, what is left of the appeal of the family that has most of its gold.
const SURFEIT: f64 = 0.02;
/// A tower that earns gold is bought if it will return its price this many times, and this many others stand for each.
const PAYBACK: f64 = 1.5;
const GUNS_TO_AN_EARNER: usize = 4;
/// How far a whim sways a player who is trying something else, as its bias.
const WHIM: f64 = 1.0;

pub struct Shopper<'a> {
    stage: &'a Stage,
    compiled: &'a CompiledLevel,
    playbook: &'a Playbook,
    character: &'a Character,
    approach: Approach,
    walls: &'a [Point],
    survey: &'a Survey,
    looks: Arc<[f64]>,
    known: Vec<TowerKind>,
    threats: Threats,
    /// The gold that it does not touch.
    kept: Gold,
    /// Where it has bought in this turn.
    bought: Vec<Point>,
}

/// The walls that this player should have by now, and the sites that it considers.
pub fn ground<'a>(playbook: &'a Playbook, character: &Character, world: &World) -> (&'a [Point], &'a Survey) {
    playbook.ground(character.mazing(playbook), world.earned(), world.towers().len())
}

impl<'a> Shopper<'a> {
    pub fn new(stage: &'a Stage, character: &'a Character, run: &mut Run) -> Self {
        let (playbook, earned, memory) = (stage.playbook(), run.world.earned(), &mut run.memory);
        let (walls, survey) = ground(playbook, character, &run.world);
        memory.looks.take_if(|(known_for, _)| *known_for != [walls.len(), survey.sites.len()]);
        let look =
            || ([walls.len(), survey.sites.len()], survey.sites.iter().map(|&at| character.look_of_site(at)).collect());
        let looks = memory.looks.get_or_insert_with(look).1.clone();
        let mut threats = playbook.threats(&memory.sightings, earned);
        if let Approach::Against { enemy, .. } = memory.approach {
            threats.enemies.retain(|threat| threat.pack.enemy == enemy);
        }
        Self {
            stage,
            compiled: &stage.compiled,
            playbook,
            character,
            approach: memory.approach,
            walls,
            survey,
            looks,
            known: playbook.known(earned),
            threats,
            kept: character.forgotten(&stage.compiled, &run.world),
            bought: Vec::new(),
        }
    }

    /// Says when it would go on.
    pub fn shop(mut self, run: &mut Run) -> Wake {
        if self.approach == Approach::Saving {
            return Wake::NEVER;
        }
        if let Some(wake) = self.build_walls(run).or_else(|| self.invest(run)) {
            return wake;
        }
        loop {
            if !std::ptr::eq(self.survey, ground(self.playbook, self.character, &run.world).1) {
                self = Self { bought: self.bought, ..Self::new(self.stage, self.character, run) };
            }
            let mut prospects = self.prospects(run);
            let Some(mut offer) = self.best_offer(run, &prospects, &self.known) else { return self.when_richer(run) };
            for left in (0..=run.world.towers().len() / TOWERS_TO_A_BATCH).rev() {
                let stopped = work_towards(self.stage, run, offer.tower, self.kept);
                if run.world.tower_at(offer.tower.at) != Some(offer.tower.kind) {
                    return stopped.unwrap_or(Wake::NEVER);
                }
                run.cursor += 1;
                if let Approach::Against { swaps, .. } = &mut run.memory.approach {
                    *swaps = swaps.saturating_sub(1);
                }
                self.bought.push(offer.tower.at);
                prospects.standing[offer.site] = Some(offer.tower.kind);
                match (left > 0).then(|| self.best_offer(run, &prospects, &[offer.tower.kind])).flatten() {
                    Some(again) if again.cost <= self.purse(run) => offer = again,
                    _ => break,
                }
            }
        }
    }

    /// The families that are of use against what it fears, from the one that offers most for the gold.
    pub fn families(&self, run: &Run) -> Vec<TowerKind> {
        let (prospects, mut scored) = (self.prospects(run), Vec::new());
        for &family in self.known.iter().filter(|&&kind| self.compiled[kind].upgrades_from.is_none()) {
            let members =
                Vec::from_iter(self.known.iter().copied().filter(|&kind| self.compiled.family_of(kind) == family));
            let offer = self.best_offer(run, &prospects, &members);
            scored.extend(offer.map(|offer| (offer.gain / offer.cost.coins().max(1e-3), family)));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, family)| family).collect()
    }

    fn purse(&self, run: &Run) -> Gold {
        run.world.gold() - self.kept
    }

    fn prospects(&self, run: &Run) -> Prospects<'a> {
        let ground = (&self.playbook.matchups, self.survey);
        Prospects::new(ground, &run.world, run.world.earned(), &self.known, &self.threats, self.character.caution())
    }

    /// With nothing worth buying, it looks again when it could pay for one more of the cheapest.
    fn when_richer(&self, run: &Run) -> Wake {
        let cheapest = self.playbook.catalogue.iter().map(|&kind| self.compiled[kind].cost).min();
        let step = |cost: Gold| cost.max(run.world.earned().scaled(0.03)).max(Gold::from_coins(1.0));
        cheapest.map_or(Wake::NEVER, |cost| Wake::with_gold(run.world.gold() + step(cost)))
    }

    /// Says when to go on, if a wall has to wait.
    fn build_walls(&mut self, run: &mut Run) -> Option<Wake> {
        let kind = self.playbook.wall?;
        while let Some(&at) = self.walls.get(run.memory.walls_built) {
            if run.world.tower_at(at).is_none()
                && let Some(wake) = work_towards(self.stage, run, Placed { kind, at }, self.kept)
            {
                return Some(wake);
            }
            run.memory.walls_built += 1;
        }
        None
    }

    /// Buys a tower that earns gold if the defence is holding, and it would pay well before the level ends.
    fn invest(&self, run: &mut Run) -> Option<Wake> {
        let (compiled, world, pack) = (self.compiled, &run.world, self.threats.enemies.first()?.pack);
        let support = self.playbook.matchups.support(pack);
        let earns = |kind: TowerKind| support(kind).earns;
        let waves_left = (compiled.wave_count() - world.wave() - 1) as f64;
        let pays = |&kind: &TowerKind| {
            let gain = earns(kind) - compiled[kind].upgrades_from.map_or(Gold::ZERO, earns);
            gain.coins() * waves_left > PAYBACK * compiled[kind].cost.coins()
                && compiled[kind].cost <= world.gold() + run.last_income
                && compiled[kind].upgrades_from.is_none_or(|base| world.towers().iter().any(|tower| tower.kind == base))
        };
        let kind = self.known.iter().copied().filter(pays).min_by_key(|&kind| compiled[kind].cost)?;
        let (base, earners) =
            (compiled[kind].upgrades_from, world.towers().iter().filter(|it| earns(it.kind) > Gold::ZERO).count());
        let has_room = base.is_some() || world.towers().len() - earners >= GUNS_TO_AN_EARNER * (earners + 1);
        let is_keen = self.character.is_inclined(Habit::Investing, world, self.character.skill);
        if !has_room || !is_keen || run.has_just_lost_a_life() || self.approach != Approach::Usual {
            return None;
        }
        let poorest_first = self.survey.cover(compiled, self.known[0]).ranked.iter().rev();
        let mut places = poorest_first.map(|&site| Placed { kind, at: self.survey.sites[site] });
        let tower =
            places.find(|&tower| world.tower_at(tower.at) == base && world.check_ground(compiled, tower).is_ok())?;
        work_towards(self.stage, run, tower, Gold::ZERO)
    }

    /// Of these towers, as this player sees them. It may be one to save for.
    fn best_offer(&self, run: &Run, prospects: &Prospects, kinds: &[TowerKind]) -> Option<Offer> {
        let (compiled, world, purse) = (self.compiled, &run.world, self.purse(run));
        let support = self.playbook.matchups.support(self.threats.enemies.first()?.pack);
        let is_wall = |tower: Placed| Some(tower.kind) == self.playbook.wall;
        let earns = |tower: Placed| support(tower.kind).earns > Gold::ZERO;
        let is_full = !world.has_room(compiled) || prospects.standing.iter().all(Option::is_some);
        let is_desperate = matches!(self.approach, Approach::Against { .. });
        let sells = self.character.sells() && (is_full || is_desperate);
        let may_sell = &|tower: Placed| is_wall(tower) || (sells && !earns(tower) && !self.bought.contains(&tower.at));
        let may_swap = &|_| is_full && matches!(run.memory.approach, Approach::Against { swaps: 1.., .. });
        let market = Market { compiled, world, prospects, looks: &self.looks, may_sell, may_swap };

        let has_time = self.stage.level.building == BuildTime::AnyTime || world.wave() + 1 < compiled.wave_count();
        let can_wait = has_time && !is_desperate && self.character.taste.saves_up() && !world.towers().is_empty();
        let budget = purse + if can_wait { world.earned().scaled(MOST_LACKING) } else { Gold::ZERO };
        let mut best = None::<(f64, Offer)>;
        for &kind in kinds.iter().filter(|&&kind| self.would_buy(kind) && prospects.is_useful(kind)) {
            let mut appeal = None;
            for offer in market.offers(kind, budget) {
                let appeal = *appeal.get_or_insert_with(|| self.appeal(run, prospects, kind));
                let patience = if offer.cost > purse { self.character.by_skill(PATIENCE) } else { 1.0 };
                let price = offer.cost.max(compiled[kind].cost.scaled(0.25)).coins().max(1e-3)
                    + self.rent(run, offer, has_time);
                let sensitivity = 1.0 + (self.character.taste.price_sensitivity() - 1.0) * self.character.bias();
                let score = offer.gain * appeal * patience
                    / if sensitivity == 1.0 { price } else { libm::pow(price, sensitivity) };
                if best.is_none_or(|(best, _)| score > best) {
                    best = Some((score, offer));
                }
            }
        }
        best.map(|(_, offer)| offer)
    }

    fn would_buy(&self, kind: TowerKind) -> bool {
        let family = self.compiled.family_of(kind);
        !matches!(self.character.preference, Preference::Only(only) if only != family)
            && !matches!(self.approach, Approach::Against { family: Some(only), .. } if only != family)
    }

    /// By its taste, its whims and its preference.
    fn appeal(&self, run: &Run, prospects: &Prospects, kind: TowerKind) -> f64 {
        let (compiled, character) = (self.compiled, self.character);
        let (purchase, bias) = match self.approach {
            Approach::Against { whim: whim @ 1.., .. } => (whim << 32 | run.cursor as u64, WHIM),
            Approach::Against { .. } => (run.cursor as u64, character.bias()),
            _ => (run.cursor as u64, character.bias() * character.taste.fickleness()),
        };
        let liking = character.taste.liking(compiled[kind].upgrades_from.is_some(), prospects.helps(kind));
        let lead = run.world.towers().iter().map(|tower| {
            let is_kin = compiled.family_of(tower.kind) == compiled.family_of(kind);
            compiled.price_with_bases(tower.kind).coins() * if is_kin { 1.0 } else { -1.0 }
        });
        let surfeit = if character.preference == Preference::Mix && lead.sum::<f64>() > 0.0 { SURFEIT } else { 1.0 };
        (1.0 + (liking - 1.0) * character.bias()) * character.look_of_tower(compiled, kind, purchase, bias) * surfeit
    }

    /// What it costs to fill a site with a tower that cannot take its share of the gold to come.
    fn rent(&self, run: &Run, offer: Offer, has_time: bool) -> f64 {
        let (compiled, world) = (self.compiled, &run.world);
        if !offer.takes_a_site {
            return 0.0;
        }
        let above = self.known.iter().filter(|&&kind| compiled.lineage(kind).any(|base| base == offer.tower.kind));
        let dearest = above.map(|&kind| compiled.price_with_bases(kind)).max().unwrap_or_default();
        let free = compiled.terms.tower_limit.min(self.stage.sites().len()).saturating_sub(world.towers().len());
        let by_waves = run.last_income.scaled(INCOME_GROWTH * (compiled.wave_count() - world.wave() - 1) as f64);
        let to_come = self.purse(run) + if has_time { world.earned().max(by_waves) } else { Gold::ZERO };
        self.character.skill * (to_come.coins() / free.max(1) as f64 - dearest.coins()).max(0.0) / 2.0
    }
}
