//! Defaults that are left out of the file. None of them may ever change.

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a constant default and the test that serde uses to leave it out.
macro_rules! constant_default {
    ($value:ident, $is_value:ident, $type:ty, $constant:expr) => {
        pub(super) fn $value() -> $type {
            $constant
        }

        pub(super) fn $is_value(value: &$type) -> bool {
            *value == $constant
        }
    };
}

constant_default!(one, is_one, f64, 1.0);
constant_default!(half, is_half, f64, 0.5);
constant_default!(single, is_single, u32, 1);
constant_default!(shot_radius, is_shot_radius, f64, 0.2);
constant_default!(wave_delay, is_wave_delay, f64, 10.0);
constant_default!(yes, is_yes, bool, true);
constant_default!(crit_factor, is_crit_factor, f64, 2.0);
constant_default!(ramp_limit, is_ramp_limit, f64, 3.0);
constant_default!(rolls, is_rolls, u32, 16);
constant_default!(refund, is_refund, f64, 0.7);

/// Serialises a settings struct as only the fields that differ from its `Default`.
///
/// The struct derives its serde code with `#[serde(remote = "Self")]`, which this wraps.
macro_rules! sparse_serde {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::Error;
                let fields = |value: &Self| Self::serialize(value, serde_json::value::Serializer);
                let defaults = fields(&Self::default()).map_err(S::Error::custom)?;
                let mut own = fields(self).map_err(S::Error::custom)?;
                if let Some(own) = own.as_object_mut() {
                    own.retain(|key, value| defaults[key] != *value);
                }
                own.serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::deserialize(deserializer)
            }
        }
    };
}

pub(super) use sparse_serde;

/// The mark by which a file is known as untouched output. It is of one file's bytes, so it is read and not kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(from = "String")]
#[schemars(inline)]
pub struct Fingerprint;

impl From<String> for Fingerprint {
    fn from(_: String) -> Self {
        Self
    }
}
