//! The solver beside the `wfc` crate, on the same rules. `cargo bench --bench collapse [-- FOLDER]`
//!
//! FOLDER holds tile sets of mxgmn/WaveFunctionCollapse.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::Instant;

use rand_for_wfc::SeedableRng;
use wavewright::unstable::formats::tile_file;
use wavewright::unstable::wfc::{Request, Rules, Size, TileSet, solve};

const SEEDS: u32 = 20;

fn main() {
    let terrain = &tile_file::built_in()[0];
    let plain = TileSet { patches: None, ..terrain.clone() };
    let mut cases = vec![
        (plain.clone(), 128),
        (plain.clone(), 256),
        (plain, 512),
        (TileSet { name: "terrain with patches".to_owned(), ..terrain.clone() }, 256),
    ];
    for folder in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let load = |name| (tile_file::load(&Path::new(&folder).join(name), None).unwrap(), 64);
        cases.extend(["Knots.xml", "Summer.xml", "Castle.xml"].map(load));
    }
    println!(
        "| Tile set | Side | Solved | Median | Per cell | `wfc` solved | `wfc` median | Ratio |\n|---|---|---|---|---|---|---|---|"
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
    let timed = |seed| Some(Instant::now()).filter(|_| solves(seed)).map(|start| start.elapsed().as_secs_f64() * 1e3);
    let mut times: Vec<f64> = (1..=SEEDS).filter_map(timed).collect();
    times.sort_by(f64::total_cmp);
    (times.len(), times.get(times.len() / 2).copied().unwrap_or(f64::NAN))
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
