//! Rounding for loops that run millions of times.

/// As `f64::floor`, which on x86-64 is a slow call.
#[inline]
pub fn floor(value: f64) -> i64 {
    let whole = value as i64;
    whole.saturating_sub((whole as f64 > value).into())
}
