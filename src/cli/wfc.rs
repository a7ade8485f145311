//! `wavewright wfc`

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::outputs::{Force, refuse_inputs};
use super::{Verdict, output};
use crate::formats::{Replace, Target, grid_output, tile_file};
use crate::wfc::{Request, Rules, Size, solve};
use crate::workflow::Failure;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wavewright wfc preset:terrain --size 64x64 --out land.png\n  \
                        wavewright wfc preset:building --size 8x8x5 --ruin 0.5 --out ruin.gltf")]
pub struct Arguments {
    /// A tile set (.json, or .xml of mxgmn/WaveFunctionCollapse), preset:terrain or preset:building
    tileset: PathBuf,
    /// Columns and rows; for blocks, also the layers upwards
    #[arg(long, value_name = "WxH[xD]")]
    size: Size,
    /// A .json or .png file; for blocks, also .gltf
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Another seed gives another grid
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Use only this subset of an XML tile set
    #[arg(long, value_name = "NAME")]
    subset: Option<String>,
    /// From 0 to 1: how broken a building is [default: the tile set's]
    #[arg(long, value_name = "SHARE")]
    ruin: Option<f64>,
    #[command(flatten)]
    force: Force,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let Arguments { tileset: source, size, out, .. } = arguments;
    let (mut set, note) = tile_file::load_with_note(source, arguments.subset.as_deref())?;
    set.ruin = arguments.ruin.or(set.ruin);
    let rules = Rules::new(&set).map_err(|cause| Failure::Request(format!("{}: {cause}", source.display())))?;
    let (kind, replace) = (grid_output::kind_of(out, &rules)?, Replace::from(arguments.force));
    refuse_inputs(out, [source.as_path()])?;
    Target::new(out, kind, replace).check()?;
    let request = Request { rules: &rules, size: *size, seed: crate::seed::fold(arguments.seed), pins: Vec::new() };
    match solve(&request, &AtomicBool::new(false)) {
        Ok(solution) => grid_output::write(out, &rules, &solution, replace)?,
        Err(unsolved) => return output::unsolved(source, &unsolved),
    }
    if let Some(note) = note.filter(|_| crate::formats::extension(out) == "png") {
        output::message(format_args!("note: {note}"));
    }
    output::wrote(out);
    Ok(Verdict::Done)
}
