//! Reads from a play the choices that were made in it: each purchase, and each time that nothing was bought.

use super::options::{BuyingOption, PlacingOption, Purchase, Surroundings};
use crate::model::Action;
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::sim::{Command, Placed, RecordedCommand, Script, Stop, Ticks, Wake};

/// One of these options was taken.
#[derive(Clone, Debug)]
pub struct Choice<T> {
    pub options: Vec<T>,
    pub taken: usize,
}

/// They include the option to replace a tower, whether or not the player ever took it.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub buying: Vec<Choice<BuyingOption>>,
    pub placing: Vec<Choice<PlacingOption>>,
}

struct Reader<'a> {
    stage: &'a Stage,
    around: &'a Surroundings,
    script: &'a Script,
    choices: Choices,
    /// What it was last offered. If it is asked again before it buys, it chose to wait.
    open: Option<Vec<BuyingOption>>,
    is_replacing: bool,
}

impl Choices {
    /// Up to the tick `until`, of commands that were done with these dice.
    pub fn of(
        stage: &Stage,
        around: &Surroundings,
        script: &Script,
        dice: u64,
        history: &[RecordedCommand],
        until: Ticks,
    ) -> Self {
        let sites = history.iter().filter_map(|recorded| match recorded.command {
            Command::Tower(_, tower) => Some(tower.at),
            _ => None,
        });
        let around = &around.including(stage, sites);
        let mut reader = Reader { stage, around, script, choices: Self::default(), open: None, is_replacing: false };
        let (mut run, mut history, mut thought) = (Run::new(stage, dice), history, None);
        let mut has_started = true;
        loop {
            if has_started || (!reader.is_replacing && thought.is_some_and(|gold| run.world.gold() >= gold)) {
                reader.offer(&run);
                thought = around.options(stage, &run).next_thought(true);
            }
            while let [recorded, rest @ ..] = history
                && recorded.started <= run.world.waves_started()
                && recorded.tick <= run.world.now()
            {
                reader.follow(&mut run, recorded, rest.first());
                history = rest;
                thought = around.options(stage, &run).next_thought(true);
            }
            let next = history.first().filter(|recorded| recorded.started <= run.world.waves_started());
            let wake = Wake::at(next.map_or(until, |recorded| recorded.tick.min(until)));
            let for_gold = stage.if_building_goes_on(thought.map_or(Wake::NEVER, Wake::with_gold));
            let stop = run.advance(stage, script, wake.or(for_gold), &mut ());
            if stop == Stop::Over || run.world.now() >= until {
                reader.close();
                return reader.choices;
            }
            has_started = stop == Stop::WaveStarted;
            thought = thought.filter(|_| run.world.may_build(&stage.compiled));
        }
    }
}

impl Reader<'_> {
    fn offer(&mut self, run: &Run) {
        self.close();
        self.open = Some(self.buying(run)).filter(|options| options.len() > 1);
    }

    fn buying(&self, run: &Run) -> Vec<BuyingOption> {
        self.around.options(self.stage, run).buying(true, &self.script[run.world.wave()].squads)
    }

    fn close(&mut self) {
        self.choices.buying.extend(self.open.take().map(|options| Choice { taken: options.len() - 1, options }));
    }

    /// A sale that makes room for the `next` command is one choice with it.
    fn follow(&mut self, run: &mut Run, recorded: &RecordedCommand, next: Option<&RecordedCommand>) {
        let was_replacing = std::mem::take(&mut self.is_replacing);
        match (recorded.command, next.map(|own| own.command)) {
            (Command::Tower(Action::Build | Action::Upgrade, tower), _) => {
                if !was_replacing {
                    self.note(run, tower, false);
                }
                let options = self.around.options(self.stage, run).placing(tower.kind);
                let taken = options.iter().position(|own| own.at == tower.at);
                self.choices.placing.extend(taken.map(|taken| Choice { options, taken }));
            }
            (Command::Tower(Action::Sell, _), Some(Command::Tower(Action::Build, tower))) => {
                self.is_replacing = self.note(run, tower, true);
            }
            _ => {}
        }
        // It was carried out once before, in the same world.
        let _ = run.order(self.stage, recorded.command);
        if matches!(recorded.command, Command::Tower(Action::Build | Action::Upgrade, _)) {
            run.bought_in_this_wave += 1;
            self.open = None;
            self.offer(run);
        }
    }

    /// Says whether that was among its options.
    fn note(&mut self, run: &Run, tower: Placed, replaces: bool) -> bool {
        let options = self.buying(run);
        let is_it = |own: Purchase| own.kind == tower.kind && own.replaces.is_some() == replaces;
        let Some(taken) = options.iter().position(|own| own.purchase.is_some_and(is_it)) else { return false };
        self.choices.buying.push(Choice { options, taken });
        true
    }
}
