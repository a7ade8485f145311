//! A set of tile variants in `WORDS` machine words.

use std::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    pub fn of(members: impl IntoIterator<Item = usize>) -> Self {
        let mut bits = Self::NONE;
        members.into_iter().for_each(|member| bits.0[member / 64] |= 1 << (member % 64));
        bits
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        !self.meets(!other)
    }

    #[inline]
    pub fn has_several(self) -> bool {
        self.0.iter().map(|word| word.count_ones()).sum::<u32>() > 1
    }

    /// Its high bits depend on every member.
    #[inline]
    pub fn digest(self) -> u64 {
        self.0.iter().fold(0, |digest: u64, word| (digest.rotate_left(32) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Members `8 * index` to `8 * index + 7`.
    #[inline]
    pub fn byte(self, index: usize) -> usize {
        (self.0[index / 8] >> (index % 8 * 8)) as u8 as usize
    }

    #[inline]
    pub fn members(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let nonzero = |word: u64| (word != 0).then_some(word);
            std::iter::successors(nonzero(word), move |word| nonzero(word & (word - 1)))
                .map(move |word| index * 64 + word.trailing_zeros() as usize)
        })
    }
}

impl<const WORDS: usize> BitAnd for Bits<WORDS> {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const WORDS: usize> BitOr for Bits<WORDS> {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const WORDS: usize> Not for Bits<WORDS> {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
