//! Fish in a square tank.

use rand::{RngExt, SeedableRng};

use super::{Agent, Grid, Sensed, Steering, Turner, Vector};
use crate::seed::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Walls {
    /// Fish turn away before they touch the glass
    Smooth,
    /// Fish bounce off it
    Reflect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Rule {
    /// Sum over the neighbours, as Couzin does
    Summed,
    /// The paper's loop as printed: each other fish in turn overwrites the heading
    Printed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TankSettings {
    pub fish: u32,
    /// In body lengths; the paper's 200 cm is 50.
    pub side: f64,
    /// In body lengths a second.
    pub speed: f64,
    pub steering: Steering,
    /// The share of fish that want to swim east.
    pub informed: f64,
    pub walls: Walls,
    pub rule: Rule,
    /// Fish this many body lengths apart, or chained by such steps, are one group.
    pub group_distance: f64,
}

impl Default for TankSettings {
    fn default() -> Self {
        Self {
            fish: 10,
            side: 50.0,
            speed: 1.25,
            steering: Steering::default(),
            informed: 0.0,
            walls: Walls::Smooth,
            rule: Rule::Summed,
            group_distance: 4.0,
        }
    }
}

impl TankSettings {
    pub const STEP_SECONDS: f64 = 0.1;
    /// Starting points, each with its interaction radius: fish spread out at food, and bunch when alarmed.
    pub const MOODS: [(&str, f64); 3] = [("Calm", 2.0), ("Scatter", 1.2), ("Huddle", 6.0)];
}

#[derive(Clone)]
pub struct Tank {
    /// All but `fish` may be changed as it runs.
    pub settings: TankSettings,
    pub fish: Vec<Agent>,
    pub steps: u64,
    dice: u64,
    grid: Grid,
    sensed: Vec<Sensed>,
}

impl Tank {
    pub fn new(settings: TankSettings, seed: u64) -> Self {
        let (mut random, side) = (Rng::seed_from_u64(seed), settings.side as f32);
        let mut place = |_| {
            let [x, y, turn]: [f32; 3] = random.random();
            Agent { at: Vector { x, y } * side, heading: Vector::at_angle(turn * std::f32::consts::TAU) }
        };
        let fish = (0..settings.fish).map(&mut place).collect();
        Self { settings, fish, steps: 0, dice: random.random(), grid: Grid::default(), sensed: Vec::new() }
    }

    pub fn informed(&self) -> usize {
        (self.settings.informed * self.fish.len() as f64).round() as usize
    }

    /// All fish decide on what they see now, and then all move.
    pub fn step(&mut self) {
        let TankSettings { steering, walls, rule, side, speed, .. } = self.settings;
        let (turner, informed, side) =
            (Turner::new(&steering, TankSettings::STEP_SECONDS), self.informed(), side as f32);
        match rule {
            Rule::Summed => self.grid.sense(&self.fish, &steering, &mut self.sensed),
            Rule::Printed => self.sense_as_printed(),
        }
        // Room for a half turn at full rate, and a body to spare.
        let margin = ((2.0 * speed / steering.turn_rate.max(0.01)) as f32 + 1.5).min(side / 2.0);
        for (index, (fish, sensed)) in self.fish.iter_mut().zip(&self.sensed).enumerate() {
            let mut wish = turner.wish(fish.heading, sensed, (index < informed).then_some(Vector { x: 1.0, y: 0.0 }));
            if walls == Walls::Smooth {
                let push = |along: f32| ((margin - along).max(0.0) - (along - side + margin).max(0.0)) / margin;
                wish = (wish + Vector { x: push(fish.at.x), y: push(fish.at.y) } * 3.0).unit().unwrap_or(wish);
                // Met head on, a wall pushes straight back, which says nothing about which way to turn.
                let is_head_on = |along: f32, heading: f32| push(along) * heading < -0.15;
                if is_head_on(fish.at.x, fish.heading.x) || is_head_on(fish.at.y, fish.heading.y) {
                    wish = Vector { x: push(fish.at.x), y: push(fish.at.y) }.unit().unwrap_or(wish);
                }
            }
            self.dice = self.dice.wrapping_add(1);
            fish.heading = turner.turn(fish.heading, wish, self.dice);
            fish.at = fish.at + fish.heading * (speed * TankSettings::STEP_SECONDS) as f32;
            for (along, heading) in [(&mut fish.at.x, &mut fish.heading.x), (&mut fish.at.y, &mut fish.heading.y)] {
                let inside = along.clamp(0.0, side);
                if inside != *along {
                    (*along, *heading) =
                        ((2.0 * inside - *along).clamp(0.0, side), heading.abs().copysign(inside - *along));
                }
            }
        }
        self.steps += 1;
    }

    /// The printed loop keeps only what its last pass wrote, so each fish heeds one other: the last in the list.
    fn sense_as_printed(&mut self) {
        let (mut pair, count) = (Vec::new(), self.fish.len());
        self.sensed.clear();
        for (index, &own) in self.fish.iter().enumerate() {
            let last = if index + 1 == count { index.saturating_sub(1) } else { count - 1 };
            super::sense_all_pairs(&[own, self.fish[last]], &self.settings.steering, &mut pair);
            self.sensed.push(pair[0]);
        }
    }

    /// From 0, for headings that cancel out, to 1, for all alike.
    pub fn polarisation(&self) -> f64 {
        f64::from(self.fish.iter().fold(Vector::default(), |sum, fish| sum + fish.heading).length())
            / self.fish.len().max(1) as f64
    }

    /// The fish of each group.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let (mut left, mut groups) = (Vec::from_iter((0..self.fish.len()).rev()), Vec::new());
        while let Some(first) = left.pop() {
            let (mut group, mut next) = (vec![first], 0);
            while let Some(&member) = group.get(next) {
                let is_near = |other: &mut usize| {
                    f64::from((self.fish[*other].at - self.fish[member].at).length()) <= self.settings.group_distance
                };
                group.extend(left.extract_if(.., is_near));
                next += 1;
            }
            groups.push(group);
        }
        groups
    }
}
