//! Carries out a player's commands, or says why not.

use std::sync::Arc;

use super::reroute::Rerouting;
use super::soldier::Source;
use super::weapons::Turret;
use super::{Arena, Command, Deed, Placed, Point, Refusal, Routes, SpellKind, Ticks, World};
use crate::model::{Action, Maze, Spot};

impl World {
    pub fn apply(&mut self, arena: &Arena, command: Command) -> Result<Deed, Refusal> {
        if matches!(command, Command::Tower(..) | Command::Rally(..)) && !self.may_build(arena) {
            return Err(Refusal::NotInABreak);
        }
        if let Command::Tower(action @ (Action::Build | Action::Upgrade), tower) = command {
            self.site_for(arena, action, tower)?;
            if arena[tower.kind].cost > self.gold() {
                return Err(Refusal::TooDear);
            }
        }
        self.force(arena, command)
    }

    /// Carries a command out whatever the gold and the moment.
    pub(super) fn force(&mut self, arena: &Arena, command: Command) -> Result<Deed, Refusal> {
        let (tick, started) = (self.now(), self.waves_started());
        // With an empty field, the start of the next wave is as good a time as now.
        let latest = self.under_way().next_back();
        let (wave, offset) = latest.map_or((started, Ticks::ZERO), |own| (own.wave, tick - own.start));
        let mut deed = Deed { command, tick, started, wave, offset };
        match command {
            Command::CallWave => {
                let bonus = self.call_bonus(arena).ok_or(Refusal::NothingToCall)?;
                self.purse.earn(bonus);
                (deed.wave, deed.offset) = (started, self.countdown.due - tick);
                self.countdown.due = tick;
            }
            Command::Tower(Action::Sell, tower) => {
                let sold = self.take_down(arena, self.site_for(arena, Action::Sell, tower)?);
                self.purse.gold.earn(arena.refund(sold.kind));
                deed.command = Command::Tower(Action::Sell, sold);
            }
            Command::Tower(Action::Rally, tower) => {
                deed.command = Command::Tower(Action::Rally, self.rally(arena, tower, None)?);
            }
            Command::Rally(tower, to) => deed.command = Command::Rally(self.rally(arena, tower, Some(to))?, to),
            Command::Tower(action, tower) => self.buy(arena, action, tower)?,
            Command::Move(_, to) | Command::Cast(_, Some(to)) if !arena.contains(to) => return Err(Refusal::OffTheMap),
            Command::Move(hero, to) => self.battle.send(arena, Source::Hero(hero), to, true),
            Command::Cast(spell, at) => {
                let at = self.place_of_cast(arena, spell)?.or(at).ok_or(Refusal::OffTheMap)?;
                self.battle.cast(arena, spell, at);
                deed.command = Command::Cast(spell, arena[spell].hero.is_none().then_some(at));
            }
        }
        Ok(deed)
    }

    fn buy(&mut self, arena: &Arena, action: Action, tower: Placed) -> Result<(), Refusal> {
        let index = self.site_for(arena, action, tower)?;
        if let Some(rerouting) = self.rerouting_for(arena, tower.at)? {
            self.reroute(arena, rerouting);
        }
        Arc::make_mut(&mut self.defence).put(arena, index, tower);
        self.battle.turrets.resize(self.towers().len(), Turret::default());
        self.battle.turrets[index].wear = Default::default();
        self.battle.field_soldiers(arena, &self.defence.routes, tower);
        self.purse.gold -= arena[tower.kind].cost;
        Ok(())
    }

    /// For a tower that is sold or destroyed.
    pub(super) fn take_down(&mut self, arena: &Arena, index: usize) -> Placed {
        let tower = Arc::make_mut(&mut self.defence).remove(arena, index);
        self.battle.turrets.remove(index);
        self.battle.dismiss(arena, Source::Tower(tower.at));
        self.refresh_routes(arena);
        tower
    }

    /// Gives the tower that stands there.
    fn rally(&mut self, arena: &Arena, tower: Placed, to: Option<Point>) -> Result<Placed, Refusal> {
        let tower = self.towers()[self.site_for(arena, Action::Rally, tower)?];
        self.check_rally(arena, tower, to.unwrap_or(tower.at))?;
        let post = to.unwrap_or_else(|| tower.usual_post(arena, self.routes()));
        self.battle.send(arena, Source::Tower(tower.at), post, to.is_some());
        Ok(tower)
    }

    pub fn check_rally(&self, arena: &Arena, tower: Placed, to: Point) -> Result<(), Refusal> {
        match arena[tower.kind].troop {
            None => Err(Refusal::NoSoldiers),
            Some(_) if !arena.contains(to) => Err(Refusal::OffTheMap),
            Some(_) if !tower.can_rally(arena, to) => Err(Refusal::OutOfReach),
            Some(_) => Ok(()),
        }
    }

    /// Whether a spell can be cast now and, for an ability, where its hero is.
    pub fn place_of_cast(&self, arena: &Arena, spell: SpellKind) -> Result<Option<Point>, Refusal> {
        if self.under_way().next().is_none() {
            return Err(Refusal::NoWave);
        }
        if self.spell_ready_at(spell) > self.now() {
            return Err(Refusal::NotReady);
        }
        let Some(hero) = arena[spell].hero.map(|hero| self.hero(hero)) else { return Ok(None) };
        let is_able = hero.is_present(self.now()) && hero.disabled_until <= self.now();
        is_able.then(|| Some(hero.position(self.now()))).ok_or(Refusal::HeroIsOut)
    }

    /// The place in the firing order that the action is about. A maze has its say later.
    fn site_for(&self, arena: &Arena, action: Action, tower: Placed) -> Result<usize, Refusal> {
        let standing = self.towers().iter().position(|own| own.at == tower.at);
        let base = standing.map(|index| self.towers()[index].kind);
        match (action, standing) {
            (Action::Build, Some(_)) => Err(Refusal::Occupied),
            (Action::Build, None) if !self.has_room(arena) => Err(Refusal::TowerLimit),
            (Action::Upgrade | Action::Sell | Action::Rally, None) => Err(Refusal::Empty),
            (Action::Sell | Action::Rally, Some(index)) => Ok(index),
            _ if arena[tower.kind].upgrades_from != base => Err(Refusal::WrongBase),
            _ if !arena[tower.kind].is_in_pool => Err(Refusal::NotInPool),
            _ => self.check_ground(arena, tower).map(|()| standing.unwrap_or(self.towers().len())),
        }
    }

    /// Whether the tower has room there, if the one that stands there now is left aside.
    pub fn check_ground(&self, arena: &Arena, tower: Placed) -> Result<(), Refusal> {
        let shape = |own: &Placed| (Spot::from(own.at), arena[own.kind].footprint);
        let obstacle = arena.ground.obstacle_among(shape(&tower), self.towers().iter().map(shape));
        obstacle.map_or(Ok(()), |obstacle| Err(Refusal::Blocked(obstacle)))
    }

    /// The roads as they would be if this were bought, or why it cannot be, the gold and the moment aside.
    pub fn preview(&self, arena: &Arena, action: Action, tower: Placed) -> Result<Option<Routes>, Refusal> {
        self.site_for(arena, action, tower)?;
        Ok(self.rerouting_for(arena, tower.at)?.map(|own| own.routes))
    }

    /// With the towers that stand, if the level has one.
    pub fn maze(&self, arena: &Arena) -> Option<Maze> {
        Some(arena.maze.clone()?.with(self.towers().iter().map(|tower| tower.at.cell())))
    }

    /// `None` if no road passes there, as under any tower: the search prefers the same routes as long as they are open.
    fn rerouting_for(&self, arena: &Arena, site: Point) -> Result<Option<Rerouting>, Refusal> {
        if arena.maze.is_none() || !self.routes().cross(site) {
            return Ok(None);
        }
        if self.battle.is_anyone_on(self.routes(), site.cell()) {
            return Err(Refusal::EnemyInTheWay);
        }
        let maze = self.maze(arena).expect("the level has a maze").with([site.cell()]);
        self.battle.plan_routes(arena, self.routes(), &maze).map(Some)
    }

    /// After a tower has gone, or to drop detours that nobody is on.
    pub(super) fn refresh_routes(&mut self, arena: &Arena) {
        if let Some(maze) = self.maze(arena) {
            let rerouting = self.battle.plan_routes(arena, self.routes(), &maze);
            self.reroute(arena, rerouting.expect("no cell has been closed"));
        }
    }

    fn reroute(&mut self, arena: &Arena, rerouting: Rerouting) {
        let routes = self.battle.take_routes(&self.defence.routes, rerouting);
        Arc::make_mut(&mut self.defence).set_routes(routes);
        for &tower in self.defence.towers.iter().filter(|tower| arena[tower.kind].troop.is_some()) {
            let source = Source::Tower(tower.at);
            if self.battle.squad(source).any(|soldier| !soldier.is_rallied) {
                self.battle.send(arena, source, tower.usual_post(arena, &self.defence.routes), false);
            }
        }
    }
}
