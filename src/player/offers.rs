//! What a simulated player could buy next: each kind of purchase, on the slots that look best for it.

use super::Stage;
use super::outlook::Outlook;
use super::persona::Sites;
use crate::model::Action;
use crate::sim::{Gold, Placed, Point, TowerKind, World};

/// How many slots an offer names.
const SLOTS: usize = 3;
/// A tower is sold only for one that costs this many times as much.
const STEP_UP: f64 = 1.3;

/// What is bought, wherever it goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Deal {
    /// The tower that is upgraded, if one is.
    pub from: Option<TowerKind>,
    /// With every upgrade on the way.
    pub to: TowerKind,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub at: Point,
    /// Less any refund.
    pub cost: Gold,
    /// By what share the defence grows with it, going by experience.
    pub usual_growth: f64,
}

pub struct Offer {
    pub deal: Deal,
    /// Best first. Never empty.
    pub slots: Vec<Slot>,
    /// What the formula thinks that it gives for the gold.
    pub promise: f64,
}

impl Offer {
    pub fn tower(&self, slot: usize) -> Placed {
        Placed { kind: self.deal.to, at: self.slots[slot].at }
    }
}

pub struct Market<'a> {
    pub stage: &'a Stage,
    pub world: &'a World,
    pub sites: &'a Sites<'a>,
    pub outlook: &'a Outlook<'a>,
    /// Of a tower on a surveyed slot.
    pub usual_growth: &'a dyn Fn(usize, TowerKind) -> f64,
    pub may_sell: bool,
    /// Whether the tower on a site may also make way for one that costs no more.
    pub may_swap: &'a dyn Fn(Point) -> bool,
    /// Nothing dearer is offered.
    pub budget: Gold,
}

impl Market<'_> {
    /// Each family's most promising first, then each one's second, and so on.
    pub fn offers(&self) -> Vec<Offer> {
        let arena = &self.stage.arena;
        let fights = |kind: TowerKind| arena[kind].fires() || arena[kind].boosts() || arena[kind].troop.is_some();
        let deals = arena.buyable().filter(|&to| fights(to)).flat_map(|to| {
            let bases = arena.lineage(to).skip(1).filter(|&base| self.outlook.standing.contains(&Some(base)));
            bases.map(Some).chain([None]).map(move |from| Deal { from, to })
        });
        let mut offers = Vec::from_iter(deals.filter_map(|deal| self.offer(deal)));
        offers.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        let mut seen = vec![0; arena.table_length];
        let mut ranked = Vec::from_iter(offers.into_iter().map(|offer| {
            let count = &mut seen[arena.family_of(offer.deal.to).0];
            *count += 1;
            (*count, offer)
        }));
        ranked.sort_by_key(|own| own.0);
        ranked.into_iter().map(|own| own.1).collect()
    }

    pub fn offer(&self, deal: Deal) -> Option<Offer> {
        let (arena, Sites { survey, bias }) = (&self.stage.arena, self.sites);
        let price = arena.price_with_bases(deal.to) - deal.from.map_or(Gold::ZERO, |own| arena.price_with_bases(own));
        let has_room = self.world.has_room(arena);
        let options = self.outlook.standing.iter().enumerate().filter_map(|(slot, &standing)| {
            let cost = match standing {
                _ if standing == deal.from => (standing.is_some() || has_room).then_some(price)?,
                Some(old)
                    if deal.from.is_none()
                        && self.may_replace(Placed { kind: old, at: survey.slots[slot] }, deal.to) =>
                {
                    price - arena.refund(old)
                }
                _ => return None,
            };
            (cost <= self.budget).then(|| {
                let gain =
                    self.outlook.worth(slot, deal.to) - standing.map_or(0.0, |old| self.outlook.worth(slot, old));
                // Where the formula sees no gain anywhere, the road in range decides.
                let gain = gain + 1e-9 * survey.reach(slot, deal.to).iter().sum::<f64>();
                // A refund is less than was paid, so a sale must gain more than a free slot would.
                let outlay = if standing == deal.from { cost } else { cost.max(price.scaled(0.8)) };
                (gain * bias[slot] / outlay.coins().max(1e-3), slot, cost)
            })
        });
        let mut options = Vec::from_iter(options);
        options.sort_by(|a, b| b.0.total_cmp(&a.0));
        let allowed =
            options.into_iter().filter(|own| self.has_place(Placed { kind: deal.to, at: survey.slots[own.1] }));
        let (promises, slots): (Vec<f64>, Vec<Slot>) = (allowed.take(SLOTS))
            .map(|(promise, slot, cost)| {
                (promise, Slot { at: survey.slots[slot], cost, usual_growth: (self.usual_growth)(slot, deal.to) })
            })
            .unzip();
        Some(Offer { deal, slots, promise: *promises.first()? })
    }

    fn may_replace(&self, Placed { kind: old, at }: Placed, new: TowerKind) -> bool {
        let arena = &self.stage.arena;
        let is_step_up = arena.price_with_bases(new) >= arena.price_with_bases(old).scaled(STEP_UP);
        let is_wall = Some(old) == self.stage.wall;
        arena.lineage(new).all(|base| base != old)
            && arena.lineage(old).all(|base| base != new)
            && (is_wall || (self.may_sell && (is_step_up || (self.may_swap)(at)) && arena[old].earns == Gold::ZERO))
    }

    fn has_place(&self, tower: Placed) -> bool {
        let (arena, world) = (&self.stage.arena, self.world);
        let base = Placed { kind: arena.family_of(tower.kind), ..tower };
        world.check_ground(arena, tower).is_ok()
            && (world.tower_at(tower.at).is_some() || world.preview(arena, Action::Build, base).is_ok())
    }
}
