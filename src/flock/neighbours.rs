//! What each agent senses of the others: by looking at all pairs, or through a grid that gives exactly the same.

use super::{Agent, Steering, Vector};

/// Terms are rounded to this many steps a unit, so that the order of a sum cannot change it.
const FIXED: f32 = 4_096.0;
/// Adding this leaves a small number's nearest integer in the low bits, with no conversion instruction.
const ROUNDER: f32 = 12_582_912.0;
const LANES: usize = 4;
/// Pads a list to whole lanes with agents that nobody can see.
const FAR: f32 = 1e15;
/// Up to this many agents, a grid costs more than it saves.
const FEW: usize = 12;

/// Sums over an agent's neighbours: for those to avoid and for those to join, x, y and their number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sensed([i32; 6]);

impl Sensed {
    /// Minus the unit vectors to the neighbours that are too near, if there are any.
    #[inline]
    pub fn escape(&self) -> Option<Vector> {
        (self.0[2] > 0).then(|| Vector { x: -self.0[0] as f32, y: -self.0[1] as f32 } * (1.0 / FIXED))
    }

    /// The unit vectors to the neighbours in sight plus their headings, if there are any.
    #[inline]
    pub fn company(&self) -> Option<Vector> {
        (self.0[5] > 0).then(|| Vector { x: self.0[3] as f32, y: self.0[4] as f32 } * (1.0 / FIXED))
    }
}

/// Squared radii.
#[derive(Clone, Copy)]
struct Zones(f32, f32);

impl Zones {
    fn of(steering: &Steering) -> Self {
        Self((steering.avoidance * steering.avoidance) as f32, (steering.interaction * steering.interaction) as f32)
    }

    /// One plain loop over equal lists, which the compiler turns into vector instructions.
    fn sum(self, own: Vector, [xs, ys, heading_xs, heading_ys]: &[Vec<f32>; 4]) -> Sensed {
        let mut sums = [0_i32; 6];
        for (((&x, &y), &heading_x), &heading_y) in xs.iter().zip(ys).zip(heading_xs).zip(heading_ys) {
            let terms = self.terms(Vector { x, y } - own, Vector { x: heading_x, y: heading_y });
            sums = std::array::from_fn(|part| sums[part].wrapping_add(terms[part]));
        }
        Sensed(sums)
    }

    /// One neighbour's terms. It has no branch, so that four can be done at once. An agent at the very same place,
    /// as an agent is to itself, is in no direction and counts for nothing.
    #[inline(always)]
    fn terms(self, offset: Vector, heading: Vector) -> [i32; 6] {
        let squared = offset.dot(offset);
        let (unit, counts) = (offset * (FIXED / (squared + 1e-20).sqrt()), squared > 0.0);
        let fixed = |value: f32| ((value + ROUNDER).to_bits() as i32).wrapping_sub(ROUNDER.to_bits() as i32);
        let [near, seen] = [self.0, self.1].map(|zone| -i32::from(counts & (squared <= zone)));
        let social = unit + heading * FIXED;
        [fixed(unit.x) & near, fixed(unit.y) & near, 1 & near, fixed(social.x) & seen, fixed(social.y) & seen, 1 & seen]
    }
}

pub fn sense_all_pairs(agents: &[Agent], steering: &Steering, sensed: &mut Vec<Sensed>) {
    let zones = Zones::of(steering);
    sensed.clear();
    sensed.extend(agents.iter().map(|own| {
        let near = agents.iter().filter(|other| (other.at - own.at).dot(other.at - own.at) <= zones.0.max(zones.1));
        let terms = near.map(|other| zones.terms(other.at - own.at, other.heading));
        Sensed(terms.fold([0; 6], |sum, terms| std::array::from_fn(|part| sum[part] + terms[part])))
    }));
}

/// Agents sorted into cells as wide as they can see. It keeps its memory from step to step.
#[derive(Clone, Default)]
pub struct Grid {
    /// By cell: where its agents end in the sorted lists.
    ends: Vec<u32>,
    cells: Vec<u32>,
    /// In sorted order: each agent's index, and its x, y and heading.
    order: Vec<u32>,
    parts: [Vec<f32>; 4],
    /// The same four for the agents in and around one cell.
    near: [Vec<f32>; 4],
}

impl Grid {
    pub fn sense(&mut self, agents: &[Agent], steering: &Steering, sensed: &mut Vec<Sensed>) {
        if agents.len() <= FEW {
            return sense_all_pairs(agents, steering, sensed);
        }
        let (zones, columns) =
            (Zones::of(steering), self.sort(agents, steering.avoidance.max(steering.interaction) as f32));
        sensed.resize(agents.len(), Sensed::default());
        for cell in (0..self.ends.len()).skip(1).filter(|&cell| self.ends[cell] > self.ends[cell - 1]) {
            // The three cells of a row lie side by side in the sorted lists.
            let rows = [cell - columns, cell, cell + columns]
                .map(|middle| self.ends[middle - 2] as usize..self.ends[middle + 1] as usize);
            for (near, part) in self.near.iter_mut().zip(&self.parts) {
                near.clear();
                rows.iter().for_each(|row| near.extend_from_slice(&part[row.clone()]));
                near.resize(near.len().next_multiple_of(LANES), FAR);
            }
            for sorted in self.ends[cell - 1] as usize..self.ends[cell] as usize {
                let own = Vector { x: self.parts[0][sorted], y: self.parts[1][sorted] };
                sensed[self.order[sorted] as usize] = zones.sum(own, &self.near);
            }
        }
    }

    /// A counting sort into a grid with an empty rim. Gives the number of columns.
    fn sort(&mut self, agents: &[Agent], reach: f32) -> usize {
        let bound = |pick: fn(f32, f32) -> f32| {
            agents
                .iter()
                .fold(agents[0].at, |own, agent| Vector { x: pick(own.x, agent.at.x), y: pick(own.y, agent.at.y) })
        };
        let (least, count) = (bound(f32::min), agents.len() as f32);
        let extent = bound(f32::max) - least;
        // Wider than the reach by more than rounding can cost, and wide enough that cells never far outnumber agents.
        let side = (reach * 1.001 + (extent.x + extent.y) * 1e-6)
            .max((extent.x * extent.y / count).sqrt() / 2.0)
            .max((extent.x + extent.y) / count / 4.0)
            .max(1e-6);
        let (columns, rows) = ((extent.x / side) as usize + 4, (extent.y / side) as usize + 3);
        let cell_of = |agent: &Agent| {
            (((agent.at.y - least.y) / side) as u32 + 1) * columns as u32 + ((agent.at.x - least.x) / side) as u32 + 2
        };
        self.cells.clear();
        self.cells.extend(agents.iter().map(cell_of));
        self.ends.clear();
        self.ends.resize(columns * rows + 1, 0);
        self.cells.iter().for_each(|&cell| self.ends[cell as usize + 1] += 1);
        (1..self.ends.len()).for_each(|cell| self.ends[cell] += self.ends[cell - 1]);
        self.order.resize(agents.len(), 0);
        self.parts.iter_mut().for_each(|part| part.resize(agents.len(), 0.0));
        for (index, (agent, &cell)) in agents.iter().zip(&self.cells).enumerate() {
            let sorted = self.ends[cell as usize] as usize;
            self.ends[cell as usize] += 1;
            self.order[sorted] = index as u32;
            let values = [agent.at.x, agent.at.y, agent.heading.x, agent.heading.y];
            self.parts.iter_mut().zip(values).for_each(|(part, value)| part[sorted] = value);
        }
        columns
    }
}
