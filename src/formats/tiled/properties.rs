//! The properties that a designer adds to a thing in Tiled.

use serde::Deserialize;
use serde_json::Value;

use crate::formats::drawing::Property;

/// A list or, before Tiled 1.2, an object.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Properties(pub Value);

impl Properties {
    pub fn all(&self) -> Vec<Property> {
        let mut all = Vec::new();
        add("", &self.0, false, &mut all);
        all
    }
}

/// The items of a list go under its name, and the members of a class under their own.
fn add(name: &str, value: &Value, is_reference: bool, all: &mut Vec<Property>) {
    let mut push = |value| all.push(Property { name: name.trim().to_owned(), value, is_reference });
    match value {
        Value::Null => {}
        Value::Array(items) => items
            .iter()
            .for_each(|own| add(own["name"].as_str().unwrap_or(name), &own["value"], own["type"] == "object", all)),
        Value::Object(members) => members.iter().for_each(|(name, value)| add(name, value, false, all)),
        Value::String(text) => push(text.clone()),
        other => push(other.to_string()),
    }
}
