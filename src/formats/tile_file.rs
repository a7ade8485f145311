//! Tile sets: ours, built in or in JSON, and those of mxgmn/WaveFunctionCollapse in XML.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::tile_images::{self, Source};
use super::{FileError, files, json, presets, project_file, tile_xml};
use crate::model::{Fingerprint, Project};
use crate::wfc::{Rules, Solution, TILES_FORMAT, TileSet};

const PRESETS: [(&str, &str); 2] = [
    ("terrain", include_str!("../../presets/tiles/terrain.json")),
    ("building", include_str!("../../presets/tiles/building.json")),
];

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TileFile {
    format: String,
    version: u32,
    set: TileSet,
    #[serde(default, skip_serializing)]
    #[expect(dead_code, reason = "it is only allowed for")]
    fingerprint: Fingerprint,
}

/// Reads a file or `preset:NAME`. `subset` picks one of an XML file's subsets.
pub fn load(source: &Path, subset: Option<&str>) -> Result<TileSet, FileError> {
    load_with_note(source, subset).map(|(set, _)| set)
}

/// The note says which of the tiles' images could not be had.
pub fn load_with_note(source: &Path, subset: Option<&str>) -> Result<(TileSet, Option<String>), FileError> {
    let is_xml = files::extension(source) == "xml";
    let refuse = FileError::of(source);
    if subset.is_some() && !is_xml {
        return Err(refuse("only XML tile sets have subsets".to_owned()));
    }
    if let Some(name) = presets::name_in(source) {
        let preset = PRESETS.iter().find(|own| own.0.eq_ignore_ascii_case(name));
        let unknown = || refuse("there is no such tile set; there are terrain and building".to_owned());
        return Ok((parse(preset.ok_or_else(unknown)?.1).map_err(refuse)?, None));
    }
    let (text, folder) = (files::read_text(source)?, tile_images::folder(source));
    let (mut set, sources) = if is_xml {
        tile_xml::parse(&text, &source.file_stem().unwrap_or_default().to_string_lossy(), subset).map_err(refuse)?
    } else {
        let set = parse(&text).map_err(refuse)?;
        let sources = set.tiles.iter().map(|tile| Source { stem: tile.name.clone(), orientation: 0 }).collect();
        (set, sources)
    };
    // A set of ours needs no images.
    let has_images = is_xml || (folder.is_dir() && !set.is_3d());
    let note = has_images.then(|| tile_images::attach(&mut set, &sources, &folder)).flatten();
    Ok((set, note))
}

pub fn parse(text: &str) -> Result<TileSet, String> {
    project_file::check_header(text, TILES_FORMAT, 1)?;
    project_file::from_json(text).map(|file: TileFile| file.set)
}

pub fn to_text(set: &TileSet) -> String {
    json::to_text(&TileFile { format: TILES_FORMAT.to_owned(), version: 1, set: set.clone(), fingerprint: Fingerprint })
}

pub fn built_in() -> &'static [TileSet; 2] {
    static SETS: std::sync::OnceLock<[TileSet; 2]> = std::sync::OnceLock::new();
    SETS.get_or_init(|| PRESETS.map(|own| parse(own.1).expect("the built-in tile sets are valid")))
}

/// The tile set that maps are made of: the project's own `terrain`, or else the built-in one.
pub fn terrain(project: &Project) -> &TileSet {
    let usual = &built_in()[0];
    project.tile_sets.iter().find(|set| set.name == usual.name).unwrap_or(usual)
}

/// Rows of names; for blocks, layers of those from the ground up.
pub fn solution_text(rules: &Rules, solution: &Solution) -> String {
    let names: Vec<_> = solution.variants.iter().map(|&variant| &rules.variants[usize::from(variant)].name).collect();
    let rows: Vec<_> = names.chunks(solution.size.width as usize).collect();
    let layers: Vec<_> = rows.chunks(solution.size.height as usize).collect();
    json::to_text(&if rules.set.is_3d() {
        serde_json::json!({"layers": layers})
    } else {
        serde_json::json!({"tiles": rows})
    })
}
