//! A timing wheel that says which guns to wake next, in the order they were built.

use crate::sim::Ticks;

const SLOTS: usize = 1024;

#[derive(Default)]
pub struct Wheel {
    /// For each 64 guns, a word for each slot, with a bit for each of them.
    guns: Vec<[u64; SLOTS]>,
    /// A bit for each slot that may hold a gun.
    occupied: [u64; SLOTS / 64],
    /// By gun.
    alarms: Vec<Ticks>,
}

fn slot_of(tick: Ticks) -> usize {
    tick.0 as usize % SLOTS
}

impl Wheel {
    /// Leaves no alarm set.
    pub fn reset(&mut self, guns: usize) {
        (0..self.alarms.len()).for_each(|gun| self.cancel(gun));
        self.occupied.fill(0);
        self.guns.resize_with(guns.div_ceil(64), || [0; SLOTS]);
        self.alarms.resize(guns, Ticks::ZERO);
    }

    /// For a gun with no alarm. One too far ahead for the wheel rings early.
    #[inline]
    pub fn set(&mut self, gun: usize, now: Ticks, tick: Ticks) {
        let tick = tick.min(now + Ticks(SLOTS as i64 - 1));
        let slot = slot_of(tick);
        self.alarms[gun] = tick;
        self.guns[gun / 64][slot] |= 1 << (gun % 64);
        self.occupied[slot / 64] |= 1 << (slot % 64);
    }

    pub fn bring_forward(&mut self, gun: usize, now: Ticks, tick: Ticks) {
        if tick < self.alarms[gun] {
            self.cancel(gun);
            self.set(gun, now, tick);
        }
    }

    fn cancel(&mut self, gun: usize) {
        self.guns[gun / 64][slot_of(self.alarms[gun])] &= !(1 << (gun % 64));
    }

    /// Takes the alarm of the first gun that rings now.
    #[inline]
    pub fn take(&mut self, now: Ticks) -> Option<usize> {
        let slot = slot_of(now);
        for (index, words) in self.guns.iter_mut().enumerate() {
            let word = &mut words[slot];
            if *word != 0 {
                let gun = index * 64 + word.trailing_zeros() as usize;
                *word &= *word - 1;
                return Some(gun);
            }
        }
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        None
    }

    /// The first tick from `from` on at which an alarm may ring.
    #[inline]
    pub fn next(&self, from: Ticks) -> Ticks {
        let mut tick = from;
        while tick < from + Ticks(SLOTS as i64) {
            let slot = slot_of(tick);
            let ahead = self.occupied[slot / 64] >> (slot % 64);
            if ahead != 0 {
                return tick + Ticks(ahead.trailing_zeros().into());
            }
            tick += Ticks(64 - (slot % 64) as i64);
        }
        Ticks::NEVER
    }
}
