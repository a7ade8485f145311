//! `wavewright schema` and `wavewright completions`: what other tools need to know about this one.

use schemars::generate::SchemaSettings;

use super::{Verdict, output};
use crate::formats::export::Export;
use crate::formats::tile_file::TileFile;
use crate::model::{Project, Recording};
use crate::workflow::Failure;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Schema {
    Project,
    Export,
    Run,
    Tiles,
}

pub fn schema(which: Schema) -> Result<Verdict, Failure> {
    let generator = SchemaSettings::draft2020_12().into_generator();
    let schema = match which {
        Schema::Project => generator.into_root_schema_for::<Project>(),
        Schema::Export => generator.into_root_schema_for::<Export>(),
        Schema::Run => generator.into_root_schema_for::<Recording>(),
        Schema::Tiles => generator.into_root_schema_for::<TileFile>(),
    };
    output::print(&format!("{:#}\n", schema.as_value())).map(|()| Verdict::Done)
}

pub fn completions(shell: clap_complete::Shell, mut command: clap::Command) -> Result<Verdict, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "wavewright", &mut script);
    output::print(&String::from_utf8_lossy(&script)).map(|()| Verdict::Done)
}
