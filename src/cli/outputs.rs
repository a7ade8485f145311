//! The files that a command writes: checked before the work, and written all or not at all.

use std::path::Path;

use super::output;
use crate::formats::{StagedFile, is_same_file};
use crate::workflow::Failure;

pub struct Outputs<'a> {
    project: Option<&'a Path>,
    export: Option<&'a Path>,
}

impl<'a> Outputs<'a> {
    pub fn check(input: &Path, project: Option<&'a Path>, export: Option<&'a Path>) -> Result<Self, Failure> {
        if let Some(export) =
            export.filter(|export| project.into_iter().chain([input]).any(|own| is_same_file(own, export)))
        {
            return Err(Failure::Request(format!(
                "{}: the export would replace the project; choose another file",
                export.display()
            )));
        }
        for path in project.into_iter().chain(export) {
            StagedFile::new(path, "")?;
        }
        Ok(Self { project, export })
    }

    pub fn write(&self, project: impl FnOnce() -> String, export: impl FnOnce() -> String) -> Result<(), Failure> {
        let project = self.project.map(|path| StagedFile::new(path, &project())).transpose()?;
        let export = self.export.map(|path| StagedFile::new(path, &export())).transpose()?;
        project.into_iter().chain(export).try_for_each(StagedFile::commit)?;
        for path in self.project.into_iter().chain(self.export) {
            output::message(format_args!("Wrote {}", path.display()));
        }
        Ok(())
    }
}
