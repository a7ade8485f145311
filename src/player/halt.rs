//! Why work stopped short.

use std::sync::atomic::{AtomicBool, Ordering};

use std::sync::Arc;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Halt {
    #[error("cancelled")]
    Cancelled,
    /// A judge had no answer. Our simulator always has one.
    #[error(transparent)]
    Judge(Arc<dyn std::error::Error + Send + Sync>),
}

impl Halt {
    pub fn if_set(cancel: &AtomicBool) -> Result<(), Self> {
        if cancel.load(Ordering::Relaxed) { Err(Self::Cancelled) } else { Ok(()) }
    }
}
