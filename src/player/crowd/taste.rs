//! What a simulated player likes to buy.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Taste {
    Value,
    Spam,
    Upgrades,
    Control,
    Counter,
    Planless,
    Careless,
    /// The crowd's own, from recorded runs.
    Fitted,
}

impl Taste {
    /// Each with its share of a crowd.
    const SHARES: [(Self, f64); 7] = [
        (Self::Value, 0.20),
        (Self::Spam, 0.10),
        (Self::Upgrades, 0.10),
        (Self::Planless, 0.30),
        (Self::Control, 0.10),
        (Self::Counter, 0.10),
        (Self::Careless, 0.10),
    ];

    pub fn describe(self) -> &'static str {
        match self {
            Self::Value => "value for gold",
            Self::Spam => "cheap spam",
            Self::Upgrades => "few upgraded towers",
            Self::Control => "towers that help others",
            Self::Counter => "counters the next wave",
            Self::Planless => "a bit of everything",
            Self::Careless => "careless",
            Self::Fitted => "a taste fitted to recorded runs",
        }
    }

    pub(super) fn at(mut share: f64) -> Self {
        let found = Self::SHARES.into_iter().find(|(_, own)| {
            share -= own;
            share < 0.0
        });
        found.map_or(Self::Value, |(taste, _)| taste)
    }

    /// The power of the price by which a gain is divided.
    pub(super) fn price_sensitivity(self) -> f64 {
        match self {
            Self::Spam => 2.2,
            Self::Upgrades => 0.5,
            _ => 1.0,
        }
    }

    /// How many times more than other players it is swayed by whim, in any one purchase.
    pub(super) fn fickleness(self) -> f64 {
        if self == Self::Planless { 16.0 } else { 1.0 }
    }

    /// Whether it waits for a tower that it cannot pay for yet.
    pub(super) fn saves_up(self) -> bool {
        self != Self::Planless
    }

    pub(super) fn liking(self, is_upgrade: bool, helps: bool) -> f64 {
        match self {
            Self::Upgrades if is_upgrade => 2.5,
            Self::Spam if is_upgrade => 0.4,
            Self::Control if helps => 2.0,
            _ => 1.0,
        }
    }
}
