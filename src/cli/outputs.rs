//! The files that a command writes: checked before the work, and written all or not at all.

use std::path::{Path, PathBuf};

use super::output;
use crate::formats::{FileKind, Replace, Stamp, is_same_file, project_file};
use crate::model::Project;
use crate::workflow::Failure;

#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Replace a file of another kind, or one that another program wrote
    #[arg(long)]
    force: bool,
}

impl From<Force> for Replace {
    fn from(flag: Force) -> Self {
        if flag.force { Self::Anything } else { Self::OwnKind }
    }
}

pub struct Outputs<'a> {
    /// With the state of the file there when the command began.
    project: Option<(&'a Path, Stamp)>,
    export: Option<&'a Path>,
    replace: Replace,
}

impl<'a> Outputs<'a> {
    /// Call this before the input is read, so that no edit falls between the two.
    pub fn check(
        input: &Path,
        project: Option<&'a Path>,
        export: Option<&'a Path>,
        force: Force,
    ) -> Result<Self, Failure> {
        let replace = Replace::from(force);
        if let Some(export) = export {
            refuse_inputs(export, project.into_iter().chain([input]))?;
            replace.check(export, FileKind::Export)?;
        }
        // An input that is no project is reported when it is read.
        let is_input = |path: &&Path| is_same_file(path, input);
        project.iter().try_for_each(|path| {
            if is_input(path) { Replace::Anything } else { replace }.check(path, FileKind::Project)
        })?;
        Ok(Self { project: project.map(|path| (path, Stamp::of(path))), export, replace })
    }

    pub fn write(&self, project: &Project, export: Option<String>) -> Result<(), Failure> {
        let (mut files, mut warnings) = (Vec::new(), Vec::new());
        if let Some((asked, stamp)) = &self.project {
            let (text, shortened) = project_file::within_the_limit(project);
            let is_edited = asked.exists() && Stamp::of(asked) != *stamp;
            let path = if is_edited { unused_name(asked) } else { asked.to_path_buf() };
            warnings.extend(is_edited.then(|| {
                let (asked, path) = (asked.display(), path.display());
                format!("{asked} was changed while this ran, and is kept as it is; the result is in {path}")
            }));
            warnings.extend(shortened.map(|note| format!("{}: {note}", path.display())));
            files.push((path, FileKind::Project, text.into_bytes()));
        }
        files.extend(self.export.zip(export).map(|(path, text)| (path.to_owned(), FileKind::Export, text.into())));
        self.replace.write(&files)?;
        warnings.iter().for_each(|text| output::message(format_args!("warning: {text}")));
        files.iter().for_each(|file| output::wrote(&file.0));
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
