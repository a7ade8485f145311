//! The tile sets and templates that a map refers to, each read once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use roxmltree::Node;
use serde::de::DeserializeOwned;

use super::document::{ID_BITS, Object, Template, TileSet};
use super::palette::{Known, Palette};
use super::tmx;
use crate::formats::{files, project_file, xml};

/// In all the files that one map refers to.
const MOST_BYTES: u64 = 16 << 20;
const MOST_FILES: usize = 1_000;

/// Tile sets by their first id, in order.
#[derive(Default)]
pub struct Palettes(Vec<(u32, Rc<Palette>)>);

pub struct Linked {
    sets: HashMap<PathBuf, Rc<Palette>>,
    templates: HashMap<PathBuf, Option<Rc<(Object, Palettes)>>>,
    room: u64,
    /// A map is still of use without them.
    pub warnings: Vec<String>,
}

/// XML or JSON, whatever the file is called.
pub fn parse<T: DeserializeOwned>(text: &str, from_xml: fn(Node) -> Result<T, String>) -> Result<T, String> {
    match text.trim_start().chars().next() {
        None => Err("it is empty".to_owned()),
        Some('<') => from_xml(xml::parse(text)?.root_element()),
        Some('{') => project_file::from_json(text),
        Some(other) => Err(format!("it starts with \"{other}\", but Tiled's XML starts with < and its JSON with {{")),
    }
}

impl Palettes {
    /// A tile's set, and its id there.
    pub fn find(&self, id: u32) -> Option<(&Palette, u32)> {
        let (first, set) = self.0[..self.0.partition_point(|own| own.0 <= id & ID_BITS)].last()?;
        Some((set, (id & ID_BITS) - first))
    }

    pub fn tile(&self, id: u32) -> Option<&Known> {
        self.find(id).and_then(|(set, id)| set.tile(id))
    }
}

impl Linked {
    pub fn new() -> Self {
        Self { sets: HashMap::new(), templates: HashMap::new(), room: MOST_BYTES, warnings: Vec::new() }
    }

    /// All that were looked for, whether or not they could be read.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.sets.keys().chain(self.templates.keys()).cloned());
        files.sort();
        files
    }

    pub fn palettes(&mut self, sets: impl IntoIterator<Item = TileSet>, folder: &Path) -> Result<Palettes, String> {
        let mut all = Vec::new();
        for set in sets {
            let Some(path) = set.source.as_ref().map(|source| folder.join(source.replace('\\', "/"))) else {
                all.push((set.firstgid, Rc::new(set.into())));
                continue;
            };
            if !self.sets.contains_key(&path) {
                let found = self.read(
                    &path,
                    tmx::tile_set,
                    "its tiles' classes, properties, terrains and alignment are not known",
                )?;
                self.sets.insert(path.clone(), Rc::new(found.unwrap_or_default().into()));
            }
            all.push((set.firstgid, self.sets[&path].clone()));
        }
        all.sort_by_key(|own| own.0);
        Ok(Palettes(all))
    }

    /// Its object, and the tile set that the object's tile is from.
    pub fn template(&mut self, path: PathBuf) -> Result<Option<Rc<(Object, Palettes)>>, String> {
        if !self.templates.contains_key(&path) {
            let found = match self.read(&path, tmx::template, "the objects made from it are left out")? {
                Some(Template { object, tileset }) => {
                    Some(Rc::new((object, self.palettes(tileset, &path.with_file_name(""))?)))
                }
                None => None,
            };
            self.templates.insert(path.clone(), found);
        }
        Ok(self.templates[&path].clone())
    }

    fn read<T: DeserializeOwned>(
        &mut self,
        path: &Path,
        from_xml: fn(Node) -> Result<T, String>,
        without: &str,
    ) -> Result<Option<T>, String> {
        let size = path.metadata().ok().filter(|own| own.is_file()).map(|own| own.len());
        self.room = (self
            .room
            .checked_sub(size.unwrap_or(0))
            .filter(|_| self.sets.len() + self.templates.len() < MOST_FILES))
        .ok_or_else(|| {
            format!("its tile sets and templates are past the limit of {MOST_FILES} files or {} MB", MOST_BYTES >> 20)
        })?;
        let text = size.ok_or(format!("{} is not there", path.display()));
        let text =
            text.and_then(|_| files::read_text_within(path, MOST_BYTES, None).map_err(|error| error.to_string()));
        let found =
            text.and_then(|text| parse(&text, from_xml).map_err(|cause| format!("{}: {cause}", path.display())));
        Ok(found.map_err(|cause| self.warnings.push(format!("{cause}, so {without}."))).ok())
    }
}
