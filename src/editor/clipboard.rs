//! Waves and table rows as text, in the project file's own form.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::formats::{json, project_file};

pub fn copy<Row: Serialize>(rows: &[Row]) -> String {
    json::to_text(&rows)
}

/// Reads a list of rows, or one row. `what` names them in the error.
pub fn paste<Row: DeserializeOwned>(text: &str, what: &str) -> Result<Vec<Row>, String> {
    let text = text.trim().trim_end_matches(',');
    let list = if text.starts_with('[') { text.to_owned() } else { format!("[{text}]") };
    project_file::from_json(&list).map_err(|cause| format!("The clipboard does not hold {what}: {cause}"))
}
