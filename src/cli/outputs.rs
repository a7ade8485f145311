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
        export.into_iter().try_for_each(crate::workflow::keep_projects_safe)?;
        for path in project.into_iter().chain(export) {
            StagedFile::new(path, "")?;
        }
        Ok(Self { project, export })
    }

    pub fn write(&self, project: impl FnOnce() -> String, export: impl FnOnce() -> String) -> Result<(), Failure> {
        let project = self.project.map(|path| StagedFile::new(path, project())).transpose()?;
        let export = self.export.map(|path| StagedFile::new(path, export())).transpose()?;
        project.into_iter().chain(export).try_for_each(StagedFile::commit)?;
        for path in self.project.into_iter().chain(self.export) {
            output::wrote(path);
        }
        Ok(())
    }
}

/// Refuses a file that cannot be written, or that is one of the `inputs`.
pub fn check_output(path: &Path, inputs: &[&Path]) -> Result<(), Failure> {
    if inputs.iter().any(|input| is_same_file(input, path)) {
        return Err(Failure::Request(format!(
            "{}: this would replace the project or another input; choose another file",
            path.display()
        )));
    }
    Ok(StagedFile::new(path, "").map(drop)?)
}
