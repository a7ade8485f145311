//! The solver on large grids, beside an earlier build on small ones, and beside the `wfc` crate.
//! `cargo bench --bench collapse [-- FOLDER]`
//!
//! FOLDER holds tile sets of mxgmn/WaveFunctionCollapse. `$EARLIER` names a program built from an earlier commit.

#[path = "../tests/all/large_grids/faults.rs"]
mod faults;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::process::Command;

use cpu_time::ThreadTime;
use rand_for_wfc::SeedableRng;
use wavewright::unstable::formats::tile_file;
use wavewright::unstable::mapgen::{self, Recipe};
use wavewright::unstable::model::{Map, Span};
use wavewright::unstable::wfc::{Request, Rules, Size, TileSet, solve};

const SEEDS: u32 = 20;
/// The two programs take at least this many turns each, and use at least this many hundredths of a second of CPU time.
const TURNS: u32 = 7;
const TICKS: u64 = 200;

fn main() {
    let folder = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).map(PathBuf::from);
    let folder = folder.as_deref();
    large_grids(folder);
    if let Some(earlier) = std::env::var_os("EARLIER") {
        against_earlier(Path::new(&earlier), folder);
    }
    against_peer(folder);
}

/// Each tile set's path with its size. Without a folder, only the presets.
fn sources<'a>(cases: &'a [(&str, &str)], folder: Option<&'a Path>) -> impl Iterator<Item = (PathBuf, &'a str)> {
    let source =
        move |name: &str| if name.starts_with("preset:") { Some(name.into()) } else { Some(folder?.join(name)) };
    cases.iter().filter_map(move |&(name, size)| Some((source(name)?, size)))
}

fn large_grids(folder: Option<&Path>) {
    println!("| Case | Solved | Faults | Median | Slowest | Per cell |\n|---|---|---|---|---|---|");
    let cases = [
        ("Summer.xml", "128x128"),
        ("Summer.xml", "256x256"),
        ("Summer.xml", "512x512"),
        ("Castle.xml", "256x256"),
        ("preset:building", "32x32x32"),
        ("preset:building", "100x100x4"),
        ("preset:building", "200x200x4"),
    ];
    for (source, written) in sources(&cases, folder) {
        let (set, size) = (tile_file::load(&source, None).unwrap(), written.parse().unwrap());
        let rules = Rules::new(&set).unwrap();
        let make = |seed| solve(&Request { rules: &rules, size, seed, pins: Vec::new() }, &false.into()).ok();
        checked_row(&format!("{}, {written}", set.name), size, make, |solution| {
            let names = solution.variants.iter().map(|&own| &*rules.variants[usize::from(own)].name);
            faults::in_grid(&set, size, &Vec::from_iter(names))
        });
    }
    let terrain = &tile_file::built_in()[0];
    let rules = Rules::new(terrain).unwrap();
    for length in [Span(100, 200), Span(600, 600), Span(1_000, 2_000), Span(3_000, 3_000)] {
        let recipe = Recipe { width: 256, height: 256, length, roads: 8, slots: Recipe::USUAL_SLOTS, walls: None };
        let make = |seed| mapgen::generate(&Map::starter(), recipe, &rules, seed, &false.into()).ok();
        let name = format!("map, 256x256, 8 roads of {}..{}", length.0, length.1);
        checked_row(&name, Size::flat(256, 256), make, |map| faults::in_map(terrain, recipe, map));
    }
}

fn checked_row<T>(name: &str, size: Size, make: impl Fn(u32) -> Option<T>, faults: impl Fn(&T) -> Vec<String>) {
    let (made, times) = timed(make);
    let faults: usize = made.iter().map(|own| faults(own).len()).sum();
    let (solved, median, slowest) = (made.len(), median(&times), times.last().copied().unwrap_or(f64::NAN));
    let per_cell = median * 1e3 / size.cells() as f64;
    println!("| {name} | {solved} of {SEEDS} | {faults} | {median:.0} ms | {slowest:.0} ms | {per_cell:.1} µs |");
}

fn against_earlier(earlier: &Path, folder: Option<&Path>) {
    println!("\n| Case | Same output | CPU time, now over earlier |\n|---|---|---|");
    let cases = [
        ("preset:terrain", "64x64"),
        ("preset:terrain", "256x256"),
        ("preset:building", "8x8x5"),
        ("preset:building", "16x16x8"),
        ("Knots.xml", "64x64"),
        ("Castle.xml", "64x64"),
        ("Summer.xml", "32x32"),
        ("Summer.xml", "64x64"),
    ];
    let programs = [earlier, Path::new(env!("CARGO_BIN_EXE_wavewright"))];
    for (source, size) in sources(&cases, folder) {
        let (mut ticks, mut grids) = ([0, 0], [Vec::new(), Vec::new()]);
        let mut turns = 0;
        while turns < TURNS || ticks[0].min(ticks[1]) < TICKS {
            turns += 1;
            for (index, program) in programs.into_iter().enumerate() {
                let before = ticks_of_children();
                grids[index] = (1..=SEEDS).map(|seed| grid_from(program, &source, size, seed)).collect();
                ticks[index] += ticks_of_children() - before;
            }
        }
        let same = grids[0].iter().zip(&grids[1]).filter(|(a, b)| a.is_some() && a == b).count();
        let (name, ratio) = (source.file_stem().unwrap().display(), ticks[1] as f64 / ticks[0] as f64);
        println!("| {name}, {size} | {same} of {SEEDS} | {ratio:.2} |");
    }
}

fn grid_from(program: &Path, source: &Path, size: &str, seed: u32) -> Option<Vec<u8>> {
    let scratch = tempfile::tempdir().unwrap();
    let (out, seed) = (scratch.path().join("grid.json"), seed.to_string());
    Command::new(program)
        .arg("wfc")
        .arg(source)
        .args(["--size", size, "--seed", &seed, "--out"])
        .arg(&out)
        .output()
        .unwrap();
    std::fs::read(out).ok()
}

/// In user and in system mode, as Linux counts them.
fn ticks_of_children() -> u64 {
    let status = std::fs::read_to_string("/proc/self/stat").unwrap();
    let fields = status.rsplit_once(')').unwrap().1.split_whitespace();
    fields.skip(13).take(2).map(|field| field.parse::<u64>().unwrap()).sum()
}

fn against_peer(folder: Option<&Path>) {
    let terrain = &tile_file::built_in()[0];
    let plain = TileSet { patches: None, ..terrain.clone() };
    let mut cases = vec![
        (plain.clone(), 128),
        (plain.clone(), 256),
        (plain, 512),
        (TileSet { name: "terrain with patches".to_owned(), ..terrain.clone() }, 256),
    ];
    if let Some(folder) = folder {
        let load = |name| (tile_file::load(&folder.join(name), None).unwrap(), 64);
        cases.extend(["Knots.xml", "Summer.xml", "Castle.xml"].map(load));
    }
    println!(
        "\n| Tile set | Side | Solved | Median | Per cell | `wfc` solved | `wfc` median | Ratio |\n|---|---|---|---|---|---|---|---|"
    );
    for (set, side) in cases {
        let rules = Rules::new(&set).unwrap();
        let stats = peer_rules(&rules);
        let (solved, ours) = time(|seed| {
            solve(&Request { rules: &rules, size: Size::flat(side, side), seed, pins: Vec::new() }, &false.into())
                .is_ok()
        });
        let (peer_solved, theirs) = time(|seed| {
            let mut random = rand_for_wfc::rngs::StdRng::seed_from_u64(seed.into());
            wfc::RunOwn::new_wrap(wfc::Size::new(side, side), &stats, wfc::wrap::WrapNone, &mut random)
                .collapse(&mut random)
                .is_ok()
        });
        let per_cell = ours * 1e6 / f64::from(side * side);
        println!(
            "| {} | {side} | {solved} | {ours:.1} ms | {per_cell:.0} ns | {peer_solved} | {theirs:.1} ms | {:.1} |",
            set.name,
            theirs / ours
        );
    }
}

/// The seeds that were solved, and their median in milliseconds.
fn time(solves: impl Fn(u32) -> bool) -> (usize, f64) {
    let (solved, times) = timed(|seed| solves(seed).then_some(()));
    (solved.len(), median(&times))
}

/// What the seeds that were solved gave, and their CPU times in milliseconds, from the shortest.
fn timed<T>(make: impl Fn(u32) -> Option<T>) -> (Vec<T>, Vec<f64>) {
    let one = |seed| {
        let start = ThreadTime::now();
        make(seed).map(|made| (made, start.elapsed().as_secs_f64() * 1e3))
    };
    let (made, mut times): (Vec<_>, Vec<_>) = (1..=SEEDS).filter_map(one).unzip();
    times.sort_by(f64::total_cmp);
    (made, times)
}

fn median(times: &[f64]) -> f64 {
    times.get(times.len() / 2).copied().unwrap_or(f64::NAN)
}

fn peer_rules(rules: &Rules) -> wfc::GlobalStats {
    let patterns = rules.variants.iter().enumerate().map(|(index, variant)| {
        let allowed = [0, 1, 2, 3].map(|face| rules.partners[face][index].iter().map(|&other| other as u32).collect());
        wfc::PatternDescription::new(
            NonZeroU32::new((variant.weight * 100.0) as u32),
            direction::CardinalDirectionTable::new_array(allowed),
        )
    });
    wfc::GlobalStats::new(wfc::PatternTable::from_vec(patterns.collect()))
}
