//! Protocol 1: the game fights one wave at a time, from a clean start. We keep the clock and the purse.

use serde_json::json;

use super::answer::Answer;
use super::line::Line;
use crate::formats::export::{Point, spawns};
use crate::player::{Builder, Halt, Judge, Outcome, Play, Playthrough, Run, Stage};
use crate::sim::{Script, World};

/// Only for levels whose waves are separate fights.
pub struct FightJudge<'a>(pub &'a Line<'a>);

struct Fights<'a> {
    judge: &'a FightJudge<'a>,
    stage: &'a Stage,
    player: &'a Builder,
    script: &'a Script,
    run: Run,
}

impl FightJudge<'_> {
    fn fights<'a>(&'a self, stage: &'a Stage, player: &'a Builder, from: &Run, script: &'a Script) -> Fights<'a> {
        let mut run = from.clone();
        run.take_turn(stage, player, script);
        Fights { judge: self, stage, player, script, run }
    }
}

impl Judge for FightJudge<'_> {
    fn play<'a>(
        &'a self,
        stage: &'a Stage,
        player: &'a Builder,
        from: &Run,
        script: &'a Script,
    ) -> Result<Box<dyn Play + 'a>, Halt> {
        Ok(Box::new(self.fights(stage, player, from, script)))
    }

    fn run_after(
        &self,
        stage: &Stage,
        player: &Builder,
        from: &Run,
        script: &Script,
        known: Option<Outcome>,
    ) -> Result<Run, Halt> {
        let mut fights = self.fights(stage, player, from, script);
        fights.finish_wave(known)?;
        Ok(fights.run)
    }
}

impl Fights<'_> {
    fn ask(&self, hp_multiplier: f64) -> Result<Answer, Halt> {
        let line = self.judge.0;
        let (arena, world) = (&self.stage.arena, &self.run.world);
        let wave = &self.script[world.wave()];
        let towers = world
            .towers()
            .iter()
            .map(|own| json!({"tower": arena[own.kind].id, "at": Point::of(own.at.into(), &line.units)}));
        let request = json!({
            "type": "fight",
            "hp_scale": wave.hp_scale * hp_multiplier,
            "spawns": spawns(arena, wave, hp_multiplier, &line.units),
            "towers": Vec::from_iter(towers),
        });
        Ok(line.ask(&request, [wave], self.player)?[0])
    }

    fn finish_wave(&mut self, known: Option<Outcome>) -> Result<(), Halt> {
        let outcome = known.map_or_else(|| self.outcome(), Ok)?;
        self.run.go_to_next_wave(self.stage, self.player, self.script, Some(outcome));
        Ok(())
    }
}

impl Play for Fights<'_> {
    fn opening(&self) -> &World {
        &self.run.world
    }

    fn outcome(&mut self) -> Result<Outcome, Halt> {
        let ours = || Outcome::from(Playthrough::new(self.stage, self.player, self.run.clone(), self.script).tally());
        Ok(self.ask(1.0)?.outcome(&self.judge.0.units, || ours().duration))
    }

    fn holds(&mut self, hp_multiplier: f64) -> Result<bool, Halt> {
        Ok(self.ask(hp_multiplier)?.outcome(&self.judge.0.units, Default::default).is_held())
    }

    fn next_wave(&mut self) -> Result<(), Halt> {
        self.finish_wave(None)?;
        self.run.take_turn(self.stage, self.player, self.script);
        Ok(())
    }
}
