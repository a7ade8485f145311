//! How far off a simulated player's judgement is.

/// A factor near 1 whose logarithm is bell-shaped with this standard deviation. `throw` is any 64 random bits.
pub fn blur(throw: u64, deviation: f64) -> f64 {
    const PART: u32 = 21;
    let parts = (0..3).map(|part| (throw >> (PART * part)) % (1 << PART));
    let bell = 2.0 * parts.sum::<u64>() as f64 / f64::from(1 << PART) - 3.0;
    libm::exp(bell * deviation)
}
