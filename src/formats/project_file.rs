//! The project file. Loading checks structure only, so that a half-finished project opens.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{FileError, files, json, presets};
use crate::model::{FORMAT, Project, VERSION, limits};

/// Left free below the limit on a file's size, for the fingerprint.
pub const SPARE_BYTES: u64 = 64;

/// Reads a file, or `preset:NAME`. While a project is open, it knows the folders of its imports by their whole paths.
pub fn load(source: &Path) -> Result<Project, FileError> {
    let parsed = match presets::name_in(source) {
        Some(name) => presets::text(name).and_then(parse),
        None => parse(&files::read_text(source)?),
    };
    let (mut project, home) = (parsed.map_err(FileError::of(source))?, files::folder_of(source));
    for folder in project.imports.iter_mut().filter_map(|import| import.folder.as_mut()) {
        *folder = files::follow(folder, &home).to_string_lossy().into_owned();
    }
    Ok(project)
}

pub fn to_text(project: &Project) -> String {
    json::to_text(project)
}

/// The text to save at `path`, so that it opens again: without its layout if that is too long, and then without the
/// candidates that a search can find again, which the note says.
pub fn to_save(project: &Project, path: &Path) -> (String, Option<String>) {
    let (mut project, home) = (project.clone(), files::folder_of(path));
    for folder in project.imports.iter_mut().filter_map(|import| import.folder.as_mut()) {
        *folder = files::way_to(Path::new(folder), &home);
    }
    let fits = |text: &String| text.len() as u64 + SPARE_BYTES <= limits::FILE_BYTES;
    if let Some(text) = Some(to_text(&project)).filter(fits).or_else(|| Some(json::compact(&project)).filter(fits)) {
        return (text, None);
    }
    project.levels.iter_mut().for_each(|level| level.candidates.clear());
    let limit = limits::FILE_BYTES >> 20;
    let note = format!("the candidates are left out, to stay within the limit of {limit} MB; the waves are whole");
    (json::compact(&project), Some(note))
}

pub fn parse(text: &str) -> Result<Project, String> {
    check_header(text, FORMAT, VERSION)?;
    from_json(text)
}

/// Reads only the format and the version, so that a newer file is named as such and not for its new fields.
pub(super) fn check_header(text: &str, format: &str, newest: u32) -> Result<(), String> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object, which starts with {")]
    struct Header {
        format: String,
        version: u32,
    }

    match from_json(text)? {
        Header { format: other, .. } if other != format => {
            Err(format!("format is \"{other}\", but \"{format}\" is needed here"))
        }
        Header { version: 0, .. } => Err("version is 0, but versions start at 1".to_owned()),
        Header { version, .. } if version > newest => {
            Err(format!("version is {version}, but this program reads up to version {newest}; use a newer Wavewright"))
        }
        _ => Ok(()),
    }
}

/// An error gives the path to the value, the cause, and the line and column.
pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    match as_written(text) {
        // Godot writes whole numbers with a point, which our layout leaves out.
        Err(cause) if cause.contains(".0`, expected a whole number") => {
            as_written(&json::to_text(&as_written::<serde_json::Value>(text)?)).map_err(without_the_line)
        }
        other => other,
    }
}

/// For a fault in text that we have laid out anew.
pub(super) fn without_the_line(cause: String) -> String {
    cause.rsplit_once(" at line ").map_or(&*cause, |parts| parts.0).to_owned()
}

fn as_written<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let cause = in_plain_words(error.inner());
        if error.path().iter().len() == 0 || error.path().to_string() == "?" {
            cause
        } else {
            format!("{}: {cause}", error.path())
        }
    })?;
    reader.end().map_err(|error| in_plain_words(&error))?;
    Ok(value)
}

fn in_plain_words(error: &serde_json::Error) -> String {
    let cause = (error.to_string())
        .replace("expected f64", "expected a number")
        .replace("expected u32", "expected a whole number, 0 or more,")
        .replace("expected u64", "expected a whole number, 0 or more,");
    if error.is_data() { cause } else { format!("broken JSON: {cause}") }
}
