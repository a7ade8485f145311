//! The files that a command writes: checked before the work, and written all or not at all.

use std::path::{Path, PathBuf};

use super::output;
use crate::formats::{FileError, FileKind, Replace, Stamp, Target, is_same_file, project_file, write_all};
use crate::model::Project;
use crate::workflow::Failure;

#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Replace a file that may hold work: any but the project that is read, or our own untouched output (of a project: from the same input)
    #[arg(long)]
    force: bool,
}

impl From<Force> for Replace {
    fn from(flag: Force) -> Self {
        if flag.force { Self::Anything } else { Self::Untouched }
    }
}

pub struct Outputs {
    project: Option<Target>,
    export: Option<Target>,
}

impl Outputs {
    /// The first input is the project. Call this before it is read, so that no edit falls between the two.
    pub fn check(
        inputs: &[&Path],
        project: Option<&Path>,
        export: Option<&Path>,
        force: Force,
    ) -> Result<Self, Failure> {
        export.iter().try_for_each(|path| refuse_inputs(path, project.iter().chain(inputs).copied()))?;
        project.iter().try_for_each(|path| refuse_inputs(path, inputs[1..].iter().copied()))?;
        let export = export.map(|path| Target::new(path, FileKind::Export, force.into()));
        // An input that is no project is reported when it is read.
        let project = project.map(|path| match is_same_file(path, inputs[0]) {
            true => Target::in_place(path, Stamp::of(path)),
            false => Target::made_from(inputs.iter().copied(), path, force.into()),
        });
        for target in export.iter().chain(&project) {
            match target.check() {
                // That is dealt with when there is a result to keep.
                Err(FileError::ChangedMeanwhile(_)) => {}
                other => other?,
            }
        }
        Ok(Self { project, export })
    }

    /// If the project's file has changed meanwhile, both are kept.
    pub fn write(mut self, project: &Project, export: Option<&str>) -> Result<(), Failure> {
        match self.write_if_unchanged(project, export) {
            Err(FileError::ChangedMeanwhile(asked)) => {
                let path = unused_name(&asked);
                self.project = Some(Target::saved_as(&path, Replace::Untouched));
                self.write_if_unchanged(project, export)?;
                output::message(format_args!(
                    "warning: {} was changed while this ran, and is kept as it is; the result is in {}",
                    asked.display(),
                    path.display()
                ));
                Ok(())
            }
            other => Ok(other?),
        }
    }

    pub fn write_if_unchanged(&self, project: &Project, export: Option<&str>) -> Result<(), FileError> {
        let (mut files, mut warning) = (Vec::new(), None);
        if let Some(target) = &self.project {
            let (text, shortened) = project_file::to_save(project, &target.path);
            warning = shortened.map(|note| format!("warning: {}: {note}", target.path.display()));
            files.push((target.clone(), text.into_bytes()));
        }
        files.extend(self.export.clone().zip(export.map(Vec::from)));
        write_all(files)?;
        warning.inspect(|text| output::message(format_args!("{text}")));
        self.project.iter().chain(export.and(self.export.as_ref())).for_each(|target| output::wrote(&target.path));
        Ok(())
    }
}

/// `game.new.json`, or else `game.new2.json`, and so on.
fn unused_name(path: &Path) -> PathBuf {
    let numbers = std::iter::once(String::new()).chain((2_u64..).map(|number| number.to_string()));
    let mut names = numbers.map(|number| path.with_extension(format!("new{number}.json")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end")
}

/// Not even `--force` replaces what a command reads.
pub fn refuse_inputs<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Failure> {
    if inputs.into_iter().any(|input| is_same_file(input, path)) {
        return Err(Failure::Request(format!(
            "{}: this would replace the project or another input; choose another file",
            path.display()
        )));
    }
    Ok(())
}
