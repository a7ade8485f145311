//! What changes in a file of an earlier release as it opens.
//!
//! It happens while the text is read, so it holds for every kind of file with a level in it, and errors keep their
//! lines and columns.

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Player, VERSION};

/// The field of a player that chose among crowds.
const DROPPED: &str = "model";

/// Every version has the same fields, so a project is of the newest once it is read.
pub(super) fn version<'de, D: Deserializer<'de>>(stored: D) -> Result<u32, D::Error> {
    u32::deserialize(stored).map(|_| VERSION)
}

/// Without the dropped field, whatever its value.
pub(super) fn player<'de, D: Deserializer<'de>>(stored: D) -> Result<Player, D::Error> {
    stored.deserialize_map(StoredPlayer)
}

struct StoredPlayer;

impl<'de> Visitor<'de> for StoredPlayer {
    type Value = Player;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object, which starts with {")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Player, A::Error> {
        Player::deserialize(MapAccessDeserializer::new(KeptFields(fields)))
    }
}

struct KeptFields<A>(A);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for KeptFields<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, mut seed: K) -> Result<Option<K::Value>, A::Error> {
        loop {
            match self.0.next_key_seed(KeySeed(seed))? {
                None => return Ok(None),
                Some(Key::Kept(key)) => return Ok(Some(key)),
                Some(Key::Dropped { unused }) => seed = unused,
            }
            self.0.next_value::<IgnoredAny>()?;
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.0.next_value_seed(seed)
    }
}

/// Refuses an unknown key while the reader is still at it, so that the error's path ends in that key.
struct KeySeed<K>(K);

enum Key<K, Value> {
    Kept(Value),
    Dropped { unused: K },
}

impl<'de, K: DeserializeSeed<'de>> DeserializeSeed<'de> for KeySeed<K> {
    type Value = Key<K, K::Value>;

    fn deserialize<D: Deserializer<'de>>(self, stored: D) -> Result<Self::Value, D::Error> {
        match String::deserialize(stored)? {
            key if key == DROPPED => Ok(Key::Dropped { unused: self.0 }),
            key => self.0.deserialize(key.into_deserializer()).map(Key::Kept),
        }
    }
}
