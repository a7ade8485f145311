//! What a map editor's custom properties say of a thing.

use super::shortened;
use crate::formats::words::{is_among, squash, words};

/// Of one tile, object or layer, with each item of a list counted.
const MOST_PROPERTIES: usize = 2_048;
const MOST_FLAGS: usize = 64;
/// In the name of a property, these leave the meaning of the other words as it is.
const OF_A_POINT: &str = "waypoint waypoints wp node nodes point points id ids name";
pub const ONWARD: &str = "next";
pub const BACKWARD: &str = "prev previous";

/// A list gives one for each of its items, and a class one for each of its members.
pub struct Property {
    pub name: String,
    pub value: String,
    /// The editor knows its value for another object's id.
    pub is_reference: bool,
}

/// A property that points at another object.
#[derive(Clone)]
pub struct Link {
    pub property: String,
    /// The object's id or, unless this `is_reference`, its name.
    pub to: String,
    pub is_reference: bool,
}

/// What ties a point to a road.
#[derive(Clone, Default)]
pub struct Ties {
    /// Its place along the road.
    pub number: Option<f64>,
    /// Its road's name.
    pub lane: String,
    pub links: Vec<Link>,
    /// Numbers under names that we do not know.
    pub other_numbers: Vec<(String, f64)>,
}

#[derive(Default)]
pub struct Traits {
    /// Flags that are set, and the values of properties such as `type`.
    pub class: Vec<String>,
    /// Flags that are not set.
    pub unset: Vec<String>,
    pub ties: Ties,
}

impl Property {
    pub fn is_set(&self) -> bool {
        is_among(&self.value.trim().to_lowercase(), "true yes 1")
    }
}

/// Whether it has one of these words, and otherwise only says that it is about a point: `nextNode`, not `nextDelay`.
fn is_called(name: &str, list: &str) -> bool {
    let mut all = words(name);
    all.retain(|word| !is_among(word, OF_A_POINT) && !word.starts_with(char::is_numeric));
    matches!(&all[..], [only] if is_among(only, list))
}

impl Traits {
    pub fn of(properties: impl IntoIterator<Item = Property>) -> Self {
        let mut traits = Self::default();
        properties.into_iter().take(MOST_PROPERTIES).for_each(|property| traits.add(&property));
        traits.class.truncate(MOST_FLAGS);
        traits.unset.truncate(MOST_FLAGS);
        traits.ties.other_numbers.truncate(MOST_FLAGS);
        traits
    }

    fn add(&mut self, property: &Property) {
        let (name, value, is_reference) =
            (shortened(&property.name), shortened(&property.value), property.is_reference);
        let (key, word) = (squash(&name), value.to_lowercase());
        let is_a_link = is_reference
            || [ONWARD, BACKWARD].iter().any(|list| is_called(&name, list))
            || is_among(&key, "nextwaypoint nextnode nextpoint");
        let is_an_order = is_called(&name, "order index idx number n sequence seq step") || key == "waypoint";
        match word.parse::<f64>().ok().filter(|number| number.is_finite()) {
            _ if is_a_link => {
                // Tiled writes 0 for no object, but a point may be called 0.
                let is_empty = is_among(&word, " -1 none null") || (is_reference && word == "0");
                self.ties.links.extend((!is_empty).then_some(Link { property: name, to: value, is_reference }));
            }
            Some(number) if is_an_order => self.ties.number = Some(number),
            _ if is_among(&key, "type kind class role tag tags terrain category tiletype") => self.class.push(value),
            _ if is_among(&word, "true yes") => self.class.push(name),
            _ if is_among(&word, "false no") => self.unset.push(name),
            number => {
                if is_among(&key, "path lane route road pathid") {
                    self.ties.lane = value;
                } else {
                    self.ties.other_numbers.extend(number.map(|number| (name.clone(), number)));
                }
                match word.as_str() {
                    "1" | "" => self.class.push(name),
                    "0" => self.unset.push(name),
                    _ => {}
                }
            }
        }
    }
}
