//! Carries out a player's commands, or says why not.

use std::sync::Arc;

use crate::model::{Action, Maze, Spot};
use crate::sim::field::firing::Actor;
use crate::sim::field::reroute::Rerouting;
use crate::sim::field::weapons::Turret;
use crate::sim::{
    Command, CompiledLevel, Gold, Hp, Placed, Point, RecordedCommand, Refusal, Routes, Source, SpellKind, Ticks,
    TowerKind, World,
};

impl World {
    pub fn apply(&mut self, compiled: &CompiledLevel, command: Command) -> Result<RecordedCommand, Refusal> {
        if matches!(command, Command::Tower(..) | Command::Rally(..)) && !self.may_build(compiled) {
            return Err(Refusal::NotInABreak);
        }
        if let Command::Tower(action @ (Action::Build | Action::Upgrade), tower) = command {
            self.site_for(compiled, action, tower)?;
            if self.price(compiled, tower) > self.gold() {
                return Err(Refusal::TooDear);
            }
        }
        self.force(compiled, command)
    }

    /// Carries a command out whatever the gold and the moment.
    pub(in crate::sim) fn force(
        &mut self,
        compiled: &CompiledLevel,
        command: Command,
    ) -> Result<RecordedCommand, Refusal> {
        let (tick, started) = (self.now(), self.waves_started());
        // With an empty field, the start of the next wave is as good a time as now, unless abilities go by the clock.
        let early = self.next_start().filter(|_| compiled.has_clockwork).map_or(Ticks::ZERO, |start| tick - start);
        let latest = self.under_way().next_back();
        let (wave, offset) = latest.map_or((started, early), |own| (own.wave, tick - own.start));
        let mut recorded = RecordedCommand { command, tick, started, wave, offset };
        match command {
            Command::CallWave => {
                let bonus = self.call_bonus(compiled).ok_or(Refusal::NothingToCall)?;
                self.purse.earn(bonus);
                (recorded.wave, recorded.offset) = (started, self.countdown.due - tick);
                self.countdown.due = tick;
            }
            Command::Tower(Action::Sell, tower) => {
                let index = self.site_for(compiled, Action::Sell, tower)?;
                self.purse.gold.earn(self.refund(compiled, self.towers()[index]));
                let sold = self.take_down(compiled, index);
                recorded.command = Command::Tower(Action::Sell, sold);
            }
            Command::Tower(Action::Rally, tower) => {
                recorded.command = Command::Tower(Action::Rally, self.rally(compiled, tower, None)?);
            }
            Command::Rally(tower, to) => recorded.command = Command::Rally(self.rally(compiled, tower, Some(to))?, to),
            Command::Tower(action, tower) => self.buy(compiled, action, tower)?,
            Command::Move(_, to) | Command::Cast(_, Some(to)) if !compiled.contains(to) => {
                return Err(Refusal::OffTheMap);
            }
            Command::Move(hero, to) => self.battle.send(compiled, Source::Hero(hero), to, true),
            Command::Cast(spell, at) => {
                let at = self.place_of_cast(compiled, spell)?.or(at).ok_or(Refusal::OffTheMap)?;
                self.battle.cast(compiled, spell, at);
                recorded.command = Command::Cast(spell, compiled[spell].hero.is_none().then_some(at));
            }
            Command::Use(source, _) => {
                self.use_abilities(compiled, source)?;
                let tower = if let Source::Tower(site) = source { self.tower_at(site) } else { None };
                recorded.command = Command::Use(source, tower);
            }
        }
        Ok(recorded)
    }

    fn buy(&mut self, compiled: &CompiledLevel, action: Action, tower: Placed) -> Result<(), Refusal> {
        let index = self.site_for(compiled, action, tower)?;
        if let Some(rerouting) = self.rerouting_for(compiled, tower.at)? {
            self.reroute(compiled, rerouting);
        }
        let (price, standing) = (self.price(compiled, tower), self.tower_at(tower.at));
        let guns = self.defence.guns_of(compiled, index);
        let mut main = if guns.is_empty() { Turret::default() } else { self.battle.turrets[guns.start] };
        (main.wear, main.most_wear) = (Hp::ZERO, Hp::ZERO);
        main.surcharge += price - compiled.step_cost(standing, tower.kind);
        let mut further = main;
        further.reset();
        self.battle
            .turrets
            .splice(guns, std::iter::once(main).chain(compiled[tower.kind].weapons.iter().map(|_| further)));
        Arc::make_mut(&mut self.defence).put(compiled, index, Some(tower));
        self.battle.start_tower(compiled, tower, standing);
        self.battle.field_soldiers(compiled, &self.defence.routes, tower);
        self.purse.gold -= price;
        Ok(())
    }

    /// Of the one step that gives this tower on its site, as things stand.
    pub fn price(&self, compiled: &CompiledLevel, tower: Placed) -> Gold {
        let standing = compiled[tower.kind].tracks_of.and_then(|_| self.tower_at(tower.at));
        compiled.step_cost(standing, tower.kind) + self.surcharge(compiled, tower.kind)
    }

    /// What the copies that stand add to a tower's cost.
    #[inline]
    pub fn surcharge(&self, compiled: &CompiledLevel, kind: TowerKind) -> Gold {
        compiled.surcharge(kind, self.towers().iter().map(|tower| tower.kind))
    }

    /// Of a tower and all that it is an upgrade of, as things stand.
    #[inline]
    pub fn price_from_scratch(&self, compiled: &CompiledLevel, kind: TowerKind) -> Gold {
        compiled
            .lineage(kind)
            .fold(Gold::ZERO, |price, step| price + compiled[step].cost + self.surcharge(compiled, step))
    }

    /// What selling this standing tower returns.
    #[inline(always)]
    pub fn refund(&self, compiled: &CompiledLevel, tower: Placed) -> Gold {
        if !compiled.has_cost_growth {
            return compiled.refund(tower.kind);
        }
        let index = self.towers().iter().position(|standing| *standing == tower);
        let surcharge = index
            .map_or(Gold::ZERO, |index| self.battle.turrets[self.defence.guns_of(compiled, index).start].surcharge);
        (compiled.price_with_bases(tower.kind) + surcharge).scaled(compiled.terms.refund)
    }

    /// What some of [`CompiledLevel::steps_to`] would cost from here, less any refund.
    pub fn cost_of(&self, compiled: &CompiledLevel, steps: &[(Action, Placed)]) -> Gold {
        let mut standing = steps.first().and_then(|(_, tower)| self.tower_at(tower.at));
        steps.iter().fold(Gold::ZERO, |sum, &(action, tower)| match action {
            Action::Build | Action::Upgrade => {
                sum + compiled.step_cost(standing.replace(tower.kind), tower.kind)
                    + self.surcharge(compiled, tower.kind)
            }
            Action::Sell => sum - standing.take().map_or(Gold::ZERO, |_| self.refund(compiled, tower)),
            Action::Rally => sum,
        })
    }

    /// For a tower that is sold or destroyed.
    pub(super) fn take_down(&mut self, compiled: &CompiledLevel, index: usize) -> Placed {
        let tower = self.towers()[index];
        self.battle.turrets.drain(self.defence.guns_of(compiled, index));
        Arc::make_mut(&mut self.defence).put(compiled, index, None);
        self.battle.forget_actor(Actor::Tower(tower.at));
        self.battle.dismiss(compiled, Source::Tower(tower.at));
        self.refresh_routes(compiled);
        tower
    }

    /// Gives the tower that stands there.
    fn rally(&mut self, compiled: &CompiledLevel, tower: Placed, to: Option<Point>) -> Result<Placed, Refusal> {
        let tower = self.towers()[self.site_for(compiled, Action::Rally, tower)?];
        self.check_rally(compiled, tower, to.unwrap_or(tower.at))?;
        let post = to.unwrap_or_else(|| tower.usual_post(compiled, self.routes()));
        self.battle.send(compiled, Source::Tower(tower.at), post, to.is_some());
        Ok(tower)
    }

    pub fn check_rally(&self, compiled: &CompiledLevel, tower: Placed, to: Point) -> Result<(), Refusal> {
        match compiled[tower.kind].troop {
            None => Err(Refusal::NoSoldiers),
            Some(_) if !compiled.contains(to) => Err(Refusal::OffTheMap),
            Some(_) if !tower.can_rally(compiled, to) => Err(Refusal::OutOfReach),
            Some(_) => Ok(()),
        }
    }

    /// Whether a spell can be cast now and, for an ability, where its hero is.
    pub fn place_of_cast(&self, compiled: &CompiledLevel, spell: SpellKind) -> Result<Option<Point>, Refusal> {
        if self.under_way().next().is_none() {
            return Err(Refusal::NoWave);
        }
        if self.spell_ready_at(spell) > self.now() {
            return Err(Refusal::NotReady);
        }
        let Some(hero) = compiled[spell].hero.map(|hero| self.hero(hero)) else { return Ok(None) };
        let is_able = hero.is_present(self.now()) && hero.disabled_until <= self.now();
        is_able.then(|| Some(hero.position(self.now()))).ok_or(Refusal::HeroIsOut)
    }

    /// The place in the firing order that the action is about. A maze has its say later.
    fn site_for(&self, compiled: &CompiledLevel, action: Action, tower: Placed) -> Result<usize, Refusal> {
        let standing = self.towers().iter().position(|own| own.at == tower.at);
        let base = standing.map(|index| self.towers()[index].kind);
        match (action, standing) {
            (Action::Build, Some(_)) => Err(Refusal::Occupied),
            (Action::Build, None) if !self.has_room(compiled) => Err(Refusal::TowerLimit),
            (Action::Upgrade | Action::Sell | Action::Rally, None) => Err(Refusal::Empty),
            (Action::Sell | Action::Rally, Some(index)) => Ok(index),
            _ if !compiled.is_upgrade(base, tower.kind) => Err(Refusal::WrongBase),
            _ if !compiled[tower.kind].is_in_pool => Err(Refusal::NotInPool),
            _ => self.check_ground(compiled, tower).map(|()| standing.unwrap_or(self.towers().len())),
        }
    }

    /// Whether the tower has room there, if the one that stands there now is left aside.
    pub fn check_ground(&self, compiled: &CompiledLevel, tower: Placed) -> Result<(), Refusal> {
        let shape = |own: &Placed| (Spot::from(own.at), compiled[own.kind].footprint);
        let obstacle = compiled.ground.obstacle_among(shape(&tower), self.towers().iter().map(shape));
        obstacle.map_or(Ok(()), |obstacle| Err(Refusal::Blocked(obstacle)))
    }

    /// The roads as they would be if this were bought, or why it cannot be, the gold and the moment aside.
    pub fn preview(&self, compiled: &CompiledLevel, action: Action, tower: Placed) -> Result<Option<Routes>, Refusal> {
        self.site_for(compiled, action, tower)?;
        Ok(self.rerouting_for(compiled, tower.at)?.map(|own| own.routes))
    }

    /// With the towers that stand, if the level has one.
    pub fn maze(&self, compiled: &CompiledLevel) -> Option<Maze> {
        Some(compiled.maze.clone()?.with(self.towers().iter().map(|tower| tower.at.cell())))
    }

    /// `None` if no road passes there, as under any tower: the search prefers the same routes as long as they are open.
    fn rerouting_for(&self, compiled: &CompiledLevel, site: Point) -> Result<Option<Rerouting>, Refusal> {
        if compiled.maze.is_none() || !self.routes().cross(site) {
            return Ok(None);
        }
        if self.battle.is_anyone_on(self.routes(), site.cell()) {
            return Err(Refusal::EnemyInTheWay);
        }
        let maze = self.maze(compiled).expect("the level has a maze").with([site.cell()]);
        self.battle.plan_routes(compiled, self.routes(), &maze).map(Some)
    }

    /// After a tower has gone, or to drop detours that nobody is on.
    pub(in crate::sim) fn refresh_routes(&mut self, compiled: &CompiledLevel) {
        if let Some(maze) = self.maze(compiled) {
            let rerouting = self.battle.plan_routes(compiled, self.routes(), &maze);
            self.reroute(compiled, rerouting.expect("no cell has been closed"));
        }
    }

    fn reroute(&mut self, compiled: &CompiledLevel, rerouting: Rerouting) {
        let routes = self.battle.take_routes(&self.defence.routes, rerouting);
        Arc::make_mut(&mut self.defence).set_routes(routes);
        for &tower in self.defence.towers.iter().filter(|tower| compiled[tower.kind].troop.is_some()) {
            let source = Source::Tower(tower.at);
            if self.battle.squad(source).any(|soldier| !soldier.is_rallied) {
                self.battle.send(compiled, source, tower.usual_post(compiled, &self.defence.routes), false);
            }
        }
    }
}
