//! Carries out a player's commands, or says why not.

use std::sync::Arc;

use crate::model::{Action, Maze, Spot};
use crate::sim::field::firing::Actor;
use crate::sim::field::reroute::Rerouting;
use crate::sim::field::weapons::Turret;
use crate::sim::{
    Arena, Command, Deed, Gold, Hp, Placed, Point, Refusal, Routes, Source, SpellKind, Ticks, TowerKind, World,
};

impl World {
    pub fn apply(&mut self, arena: &Arena, command: Command) -> Result<Deed, Refusal> {
        if matches!(command, Command::Tower(..) | Command::Rally(..)) && !self.may_build(arena) {
            return Err(Refusal::NotInABreak);
        }
        if let Command::Tower(action @ (Action::Build | Action::Upgrade), tower) = command {
            self.site_for(arena, action, tower)?;
            if self.price(arena, tower) > self.gold() {
                return Err(Refusal::TooDear);
            }
        }
        self.force(arena, command)
    }

    /// Carries a command out whatever the gold and the moment.
    pub(in crate::sim) fn force(&mut self, arena: &Arena, command: Command) -> Result<Deed, Refusal> {
        let (tick, started) = (self.now(), self.waves_started());
        // With an empty field, the start of the next wave is as good a time as now, unless abilities go by the clock.
        let early = self.next_start().filter(|_| arena.has_clockwork).map_or(Ticks::ZERO, |start| tick - start);
        let latest = self.under_way().next_back();
        let (wave, offset) = latest.map_or((started, early), |own| (own.wave, tick - own.start));
        let mut deed = Deed { command, tick, started, wave, offset };
        match command {
            Command::CallWave => {
                let bonus = self.call_bonus(arena).ok_or(Refusal::NothingToCall)?;
                self.purse.earn(bonus);
                (deed.wave, deed.offset) = (started, self.countdown.due - tick);
                self.countdown.due = tick;
            }
            Command::Tower(Action::Sell, tower) => {
                let index = self.site_for(arena, Action::Sell, tower)?;
                self.purse.gold.earn(self.refund(arena, self.towers()[index]));
                let sold = self.take_down(arena, index);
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
            Command::Use(source, _) => {
                self.use_abilities(arena, source)?;
                let tower = if let Source::Tower(site) = source { self.tower_at(site) } else { None };
                deed.command = Command::Use(source, tower);
            }
        }
        Ok(deed)
    }

    fn buy(&mut self, arena: &Arena, action: Action, tower: Placed) -> Result<(), Refusal> {
        let index = self.site_for(arena, action, tower)?;
        if let Some(rerouting) = self.rerouting_for(arena, tower.at)? {
            self.reroute(arena, rerouting);
        }
        let (price, standing) = (self.price(arena, tower), self.tower_at(tower.at));
        let guns = self.defence.guns_of(arena, index);
        let mut main = if guns.is_empty() { Turret::default() } else { self.battle.turrets[guns.start] };
        (main.wear, main.most_wear) = (Hp::ZERO, Hp::ZERO);
        main.surcharge += price - arena.step_cost(standing, tower.kind);
        let mut further = main;
        further.reset();
        self.battle
            .turrets
            .splice(guns, std::iter::once(main).chain(arena[tower.kind].weapons.iter().map(|_| further)));
        Arc::make_mut(&mut self.defence).put(arena, index, Some(tower));
        self.battle.forget_actor(Actor::Tower(tower.at));
        for weapon in arena.weapons_of(tower.kind) {
            self.battle.timers.start_with_spawn(
                arena,
                Actor::Tower(tower.at),
                &arena[weapon].abilities,
                self.battle.now,
            );
        }
        self.battle.field_soldiers(arena, &self.defence.routes, tower);
        self.purse.gold -= price;
        Ok(())
    }

    /// Of the one step that gives this tower on its site, as things stand.
    pub fn price(&self, arena: &Arena, tower: Placed) -> Gold {
        let standing = arena[tower.kind].tracks_of.and_then(|_| self.tower_at(tower.at));
        arena.step_cost(standing, tower.kind) + self.surcharge(arena, tower.kind)
    }

    /// What the copies that stand add to a tower's cost.
    #[inline]
    pub fn surcharge(&self, arena: &Arena, kind: TowerKind) -> Gold {
        let stats = &arena[kind];
        if stats.cost_growth == 0.0 {
            return Gold::ZERO;
        }
        let copies = self.towers().iter().filter(|tower| arena.leads_to(kind, tower.kind)).count();
        stats.cost.scaled(libm::pow(1.0 + stats.cost_growth, copies as f64) - 1.0).min(Gold::MOST_PRICE)
    }

    /// What selling this standing tower returns.
    pub fn refund(&self, arena: &Arena, tower: Placed) -> Gold {
        let has_grown = arena.lineage(tower.kind).any(|kind| arena[kind].cost_growth > 0.0);
        let index = has_grown.then(|| self.towers().iter().position(|standing| *standing == tower)).flatten();
        let surcharge =
            index.map_or(Gold::ZERO, |index| self.battle.turrets[self.defence.guns_of(arena, index).start].surcharge);
        (arena.price_with_bases(tower.kind) + surcharge).scaled(arena.terms.refund)
    }

    /// What some of [`Arena::steps_to`] would cost from here, less any refund.
    pub fn cost_of(&self, arena: &Arena, steps: &[(Action, Placed)]) -> Gold {
        let mut standing = steps.first().and_then(|(_, tower)| self.tower_at(tower.at));
        steps.iter().fold(Gold::ZERO, |sum, &(action, tower)| match action {
            Action::Build | Action::Upgrade => {
                sum + arena.step_cost(standing.replace(tower.kind), tower.kind) + self.surcharge(arena, tower.kind)
            }
            Action::Sell => sum - standing.take().map_or(Gold::ZERO, |_| self.refund(arena, tower)),
            Action::Rally => sum,
        })
    }

    /// For a tower that is sold or destroyed.
    pub(super) fn take_down(&mut self, arena: &Arena, index: usize) -> Placed {
        let tower = self.towers()[index];
        self.battle.turrets.drain(self.defence.guns_of(arena, index));
        Arc::make_mut(&mut self.defence).put(arena, index, None);
        self.battle.forget_actor(Actor::Tower(tower.at));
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
            _ if !arena.is_upgrade(base, tower.kind) => Err(Refusal::WrongBase),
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
    pub(in crate::sim) fn refresh_routes(&mut self, arena: &Arena) {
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
