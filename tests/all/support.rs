//! Small projects, and the program run in a scratch folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};
use wavewright::unstable::formats::{Notes, project_file, tiled};
use wavewright::unstable::model::{Level, Map, Project};
use wavewright::unstable::player::{Builder, Run, Stage};
use wavewright::unstable::search::{Assessment, assess};
use wavewright::unstable::sim::{Event, Gold, Stop, Tally, Ticks};

pub fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn fixture(name: &str) -> Project {
    project_file::load(&fixture_path(name)).unwrap()
}

/// Waves for a preset, which stay as they are when its own are generated anew.
pub fn pinned_waves(preset: &str) -> Vec<wavewright::unstable::model::Wave> {
    let mut all: Value = serde_json::from_str(include_str!("pinned_waves.json")).unwrap();
    serde_json::from_value(all[preset].take()).unwrap()
}

pub fn fixture_json(name: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(fixture_path(name)).unwrap()).unwrap()
}

pub fn stage(project: &Project, id: &str, change: impl FnOnce(&mut Level)) -> Stage {
    let mut project = project.clone();
    let index = project.levels.iter().position(|level| level.id.0 == id).unwrap();
    change(&mut project.levels[index]);
    Stage::new(&project, index).unwrap()
}

pub fn assessed(stage: &Stage) -> Assessment {
    assess(stage, &Default::default(), &AtomicBool::new(false)).unwrap()
}

/// Errors and warnings, one a line.
pub fn problems(project: &Project) -> String {
    project.problems().iter().map(|problem| format!("{problem}\n")).collect()
}

/// All that happened in one play of a level.
pub struct Story {
    pub events: Vec<(Ticks, Event)>,
    pub waves: Vec<Tally>,
    /// The share of the gold in hand after the player's turn at each wave's start, summed.
    pub interest: Gold,
    pub run: Run,
}

impl Story {
    pub fn assert_is(&self, other: &Self, seed: u64) {
        assert_eq!(self.events.iter().zip(&other.events).find(|(a, b)| a != b), None, "seed {seed}");
        let end = |own: &Self| (own.events.len(), own.run.world.now(), own.run.world.gold(), own.run.world.earned());
        assert_eq!(end(self), end(other), "seed {seed}");
        assert_eq!((&self.waves, &self.run.history), (&other.waves, &other.run.history), "seed {seed}");
    }
}

/// Plays to the end. At each tick that `next_pause` gives, a clone of the run takes over.
pub fn tell(stage: &Stage, player: &Builder, mut run: Run, mut next_pause: impl FnMut() -> Ticks) -> Story {
    let (script, mut pause) = (stage.script(), next_pause());
    let (mut events, mut waves, mut interest) = (Vec::new(), Vec::new(), Gold::ZERO);
    loop {
        run.take_turn(stage, player, &script);
        if run.world.is_wave_starting() {
            interest += run.world.gold().scaled(stage.level.interest);
        }
        match run.step(stage, player, &script, pause, &mut events) {
            Stop::WaveEnded(tally) => waves.push(tally),
            Stop::Over => break,
            Stop::WaveStarted | Stop::Woken => {}
        }
        while pause <= run.world.now() {
            (run, pause) = (run.clone(), next_pause());
        }
    }
    waves.sort_by_key(|wave| wave.wave);
    Story { events, waves, interest, run }
}

pub fn merged(mut base: Value, changes: &Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// One level on a straight road from [0, 0] to [10, 0]. Rows and the level list only what differs from:
/// enemy `e` (30 HP, 1 tile a second, reward 5, a second apart) and tower `t` (10 damage a second, range 1, cost 10).
pub fn straight(enemies: Value, towers: Value, level: Value) -> Project {
    let rows = |rows: Value, usual: Value| -> Vec<_> {
        rows.as_array().unwrap().iter().map(|row| merged(usual.clone(), row)).collect()
    };
    let usual_level = json!({
        "id": "level", "gold": 1000, "lives": 10, "metric": "leaks",
        "map": {"width": 11, "height": 3, "paths": [{"id": "road", "points": [[0, 0], [10, 0]]}], "slots": []},
        "player": {"kind": "fixed", "builds": []}, "waves": [{"target": 0, "groups": [{"enemy": "e", "count": 1}]}],
    });
    let project = json!({
        "format": "wavewright-project", "version": 1,
        "enemies": rows(enemies, json!({"id": "e", "hp": 30, "speed": 1, "reward": 5, "spacing": 1})),
        "towers": rows(towers, json!({"id": "t", "damage": 10, "interval": 1, "range": 1, "cost": 10})),
        "levels": [merged(usual_level, &level)],
    });
    project_file::parse(&project.to_string()).unwrap()
}

/// A map with a straight road, and ten slots beside it.
pub fn ten_slots() -> Value {
    let slots = Vec::from_iter((1..=10).map(|x| [x, 1]));
    json!({"width": 12, "height": 3, "paths": [{"id": "road", "points": [[0, 0], [11, 0]]}], "slots": slots})
}

/// Four waves of `e` and `fast`, ten slots, and guns `a`, `b` and `c`, which give the same for their prices until
/// `second` changes `b`.
pub fn three_guns(second: Value, level: Value) -> Project {
    let gun = |id: &str, size: u32| json!({"id": id, "damage": size, "cost": size, "range": 2.2});
    let wave = |count: u32| json!({"target": 0, "groups": [{"enemy": "e", "count": count}, {"enemy": "fast", "count": count / 2}]});
    let usual = json!({
        "gold": 60, "wave_bonus": 15, "lives": 5, "waves": [wave(4), wave(6), wave(8), wave(10)],
        "map": ten_slots(),
    });
    let enemies = json!([{"reward": 1}, {"id": "fast", "hp": 20, "speed": 2, "reward": 1}]);
    straight(enemies, json!([gun("a", 15), merged(gun("b", 20), &second), gun("c", 25)]), merged(usual, &level))
}

/// A Tiled map as it is read with no choices.
pub fn tiled_map(text: &str) -> Result<(Map, Notes), String> {
    tiled::drawing(text, Path::new(""))?.roles(&Default::default()).map()
}

pub struct Folder(pub tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        std::fs::write(folder.path(name), contents).unwrap();
        folder
    }

    /// As `in.json`.
    pub fn saved(project: &Project) -> Self {
        Self::with("in.json", project_file::to_text(project))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// With the example spreadsheets and map, and the workbooks made from them.
    pub fn with_samples() -> Self {
        let folder = Self::new();
        let examples = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/sheets"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        for path in examples.chain(["game.xlsx", "game.ods"].map(fixture_path)) {
            folder.put(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
        }
        folder
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    /// Without its fingerprint, which also tells what it was made from.
    pub fn project_json(&self, name: &str) -> Value {
        let mut project = self.json(name);
        project.as_object_mut().unwrap().shift_remove("fingerprint");
        project
    }

    pub fn file_count(&self) -> usize {
        std::fs::read_dir(self.0.path()).unwrap().count()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_on_threads(arguments, 2)
    }

    pub fn run_on_threads(&self, arguments: &str, threads: u32) -> Ran {
        self.run_words(&Vec::from_iter(arguments.split_whitespace()), threads)
    }

    /// With no figures kept from an earlier command.
    pub fn run_words(&self, words: &[&str], threads: u32) -> Ran {
        self.run_at_home(words, threads, &Self::new())
    }

    pub fn run_at_home(&self, words: &[&str], threads: u32, home: &Self) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wavewright"));
        command.args(words).current_dir(self.0.path()).env("RAYON_NUM_THREADS", threads.to_string());
        let output = command.env("WAVEWRIGHT_HOME", home.0.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
