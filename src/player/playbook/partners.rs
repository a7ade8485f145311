//! Guns that can do nothing to a pack until another tower stands among them, as archers that need a lantern.

use super::drill::Pack;
use super::matchups::{Column, Guns, Matchups, STRAIN, Support};
use crate::sim::{Placed, TowerKind};

/// The help that such a tower is taken to give. A gun without it keeps a little credit, so that one of the two is
/// worth buying first.
pub const ENABLING: f64 = 4.0;

/// What a tower is in such a pair.
#[derive(Clone, Copy, Debug, Default)]
pub struct Role {
    /// Its help, if it lets guns fire that could not.
    pub enables: Option<Support>,
    /// What it stops with that help, for each unit of its cover, if it stops nothing alone.
    pub stops: f64,
}

pub(super) struct Partners {
    blind: Guns,
    helper: TowerKind,
    roles: Column<Role>,
}

impl Matchups {
    #[inline]
    pub fn role(&self, kind: TowerKind, pack: Pack) -> Role {
        let partners = self.partners.get(pack.index()).map(|cell| cell.get_or_init(|| self.find_partners(pack)));
        let Some(Some(partners)) = partners else { return Role::default() };
        *partners.roles[kind.0].get_or_init(|| Role {
            enables: self.enabling(&partners.blind, kind, pack),
            stops: self.with_helper(kind, partners.helper, pack).unwrap_or(0.0),
        })
    }

    fn find_partners(&self, pack: Pack) -> Option<Box<Partners>> {
        let is_blind = |kind: &TowerKind| self.stops(pack)(*kind) == 0.0;
        let groups = self.compiled.first_towers().into_iter().filter(is_blind).filter_map(|kind| self.guns(kind, pack));
        groups.filter(|guns| guns.damage == 0.0).find_map(|blind| {
            let mut kinds = (0..self.compiled.table_length).map(TowerKind);
            let helper = kinds.find(|&kind| self.enabling(&blind, kind, pack).is_some())?;
            Some(Box::new(Partners { blind, helper, roles: self.column() }))
        })
    }

    fn enabling(&self, blind: &Guns, kind: TowerKind, pack: Pack) -> Option<Support> {
        let support = self.among(blind, kind, pack.for_support(&self.compiled));
        (support.help > 0.0).then_some(Support { help: ENABLING, stacking: 0.0, ..support })
    }

    fn with_helper(&self, kind: TowerKind, helper: TowerKind, pack: Pack) -> Option<f64> {
        let Guns { mut towers, path, sites, .. } = self.guns(kind, pack).filter(|guns| guns.damage == 0.0)?;
        let road = self.survey().routes().road_for(path, self.compiled[pack.enemy].flying);
        let reach = |&tower: &Placed| self.survey().reach_of(&self.compiled, tower)[road.0];
        let covered: f64 = towers.world().towers().iter().map(reach).sum();
        towers.put(&self.compiled, Placed { kind: helper, at: *sites.first()? }).ok()?;
        let drill = self.drill(pack, path);
        let by_helper = self.most_stopped(helper, pack);
        (covered > 0.0 && drill.watch(&towers, kind).damage > 0.0)
            .then(|| (drill.most_stopped(&towers, STRAIN) - by_helper).max(0.0) / covered)
    }
}
