//! A crowd's taste, as it was fitted to recorded runs.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omit::is_default;
use super::{Bounds, TowerId};

/// What the players buy, when and where. Each figure adds to the logarithm of an option's odds, and is 0 if left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FittedTaste {
    #[serde(default, skip_serializing_if = "is_default")]
    pub towers: Vec<Liking>,
    /// Whether they sell a tower to make room for a dearer one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sells: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub buying: BTreeMap<BuyingCue, f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub placing: BTreeMap<PlacingCue, f64>,
}

impl FittedTaste {
    pub const WEIGHT: Bounds = Bounds(-100.0, 100.0);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Liking {
    pub tower: TowerId,
    pub liking: f64,
}

macro_rules! cues {
    ($(#[$doc:meta])* $name:ident { $($(#[$meaning:meta])* $cue:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$meaning])* $cue,)*
        }

        impl $name {
            pub const COUNT: usize = [$(Self::$cue),*].len();
            pub const ALL: [Self; Self::COUNT] = [$(Self::$cue),*];
        }
    };
}

cues! {
    /// What speaks for a purchase, or for waiting.
    BuyingCue {
        /// What it adds for its price, against the best on offer.
        Value,
        /// What it adds, whatever its price, against the best on offer.
        Strength,
        /// How little of its damage the wave that is starting would waste. With this, they look at that wave.
        SuitsTheWave,
        /// The share of the gold in hand that it takes.
        ShareOfGold,
        /// It is the dearest that can be afforded.
        Dearest,
        /// Its price, the more towers stand.
        DearerLater,
        /// Its price, the more gold there is for each tower that may yet be built.
        DearerWhenRich,
        /// The share of the standing towers that are of its family.
        MoreOfTheSame,
        /// None of its family stands.
        SomethingNew,
        /// The weakest gun is sold to make room for it. The next three add to this.
        Replacing,
        /// By how many times it is better than that gun.
        ReplacingWithBetter,
        ReplacingAfterALeak,
        /// By how many purchases have been made in this wave.
        ReplacingAfterBuying,
        /// Buying nothing for now. The rest add to this.
        Waiting,
        WaitingWithNoTower,
        WaitingInWaveOne,
        /// By how many times the cheapest offer it could pay.
        WaitingWhenRich,
        /// By how many purchases it has made in this wave.
        WaitingAfterBuying,
        /// By how many towers stand.
        WaitingWithTowers,
        /// Something dearer will be affordable within a wave.
        WaitingToSave,
        WaitingAfterALeak,
        /// By how many lives the last wave cost.
        WaitingAfterLosses,
    }
}

cues! {
    /// What speaks for a site, besides the road that it covers, which counts by skill.
    PlacingCue {
        /// What it adds to the towers that stand, beyond what its cover would suggest.
        Teamwork,
        /// No site covers more.
        TheBest,
        /// How far along the road it is.
        NearTheBase,
        NearOwnTowers,
        /// How near it is, along the road, to the middle of the towers that stand.
        SameStretch,
    }
}
