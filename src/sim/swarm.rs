//! Enemies that flock. They steer on the road unrolled: x runs along it and y across it.
//!
//! A member's heading splits its stride between the two, and it always makes some headway, so it always arrives.

use super::battle::{Battle, Setup};
use super::body::{Body, BodyId};
use super::{Distance, EnemyKind, Point, RoadIndex, Routes, Tag, Ticks};
use crate::flock::{Agent, Grid, Sensed, Turner, Vector};
use crate::model::{Spot, Swarm};
use crate::seed::mix;

/// Members choose a heading every tenth of a second, as in the tank.
const STEER_EVERY: Ticks = Ticks(6);
/// The least share of a stride that goes forward.
const HEADWAY: f32 = 0.35;
/// In a maze, the corridor is squeezed to this many tiles, which keeps members out of walls.
const MAZE_CORRIDOR: f32 = 0.7;
const FORWARD: Vector = Vector { x: 1.0, y: 0.0 };

#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Tiles from the middle of the road.
    across: f32,
    heading: Vector,
    /// The width in tiles that it keeps within.
    corridor: f32,
}

impl Member {
    /// Members enter spread over the middle half of the corridor.
    pub fn new(tag: Tag, swarm: &Swarm) -> Self {
        let share = (mix(tag.number.into()) % 1_001) as f32 / 1_000.0 - 0.5;
        let corridor = swarm.corridor as f32;
        Self { across: share * corridor / 2.0, heading: FORWARD, corridor }
    }

    /// More than it is from the middle of the road.
    #[inline]
    pub fn most_astray(self) -> Distance {
        Distance::TILE.scaled(f64::from(self.across.abs()) + 0.01)
    }

    /// Where it is, beside the point of the road that its body has reached.
    pub fn position(self, routes: &Routes, body: &Body) -> Point {
        // Square to a chord of the road, not to the road itself, so that nobody jumps at a corner.
        let road = &routes[RoadIndex::of(body.road_end - Distance(1))];
        let reach = Distance::from_tiles(self.corridor.max(0.1).into());
        let [behind, ahead] = [body.along - reach, body.along + reach]
            .map(|along| Spot::from(routes.point_at(along.clamp(road.start, road.end - Distance(1)))));
        let squeeze = if road.is_in_maze() { (MAZE_CORRIDOR / self.corridor).min(1.0) } else { 1.0 };
        let chord = Vector { x: (ahead.x - behind.x) as f32, y: (ahead.y - behind.y) as f32 }.unit().unwrap_or(FORWARD)
            * (self.across * squeeze);
        Point {
            x: body.at.x - Distance::from_tiles(chord.y.into()),
            y: body.at.y + Distance::from_tiles(chord.x.into()),
        }
    }
}

/// Spare room for steering.
#[derive(Default)]
pub struct Flocks {
    grid: Grid,
    roll: Vec<(EnemyKind, RoadIndex, BodyId)>,
    agents: Vec<Agent>,
    sensed: Vec<Sensed>,
}

impl Flocks {
    /// Call before the bodies age: it takes back the part of the coming stride that does not go forward.
    pub fn fly(&mut self, setup: &Setup, battle: &mut Battle) {
        if (battle.now - battle.epoch).0 % STEER_EVERY.0 == 0 {
            self.steer(setup, battle);
        }
        for &id in &battle.field {
            let body = &mut battle.bodies[id];
            let stride = body.along_at(battle.now) - body.along;
            let Some(member) = &mut body.member else { continue };
            let edge = member.corridor / 2.0;
            body.along -= stride - stride.scaled(member.heading.x.into()).max(stride.min(Distance(1)));
            member.across = (member.across + member.heading.y * stride.tiles() as f32).clamp(-edge, edge);
        }
    }

    /// A member flocks with those of its own kind on its own road.
    fn steer(&mut self, setup: &Setup, battle: &mut Battle) {
        let Self { grid, roll, agents, sensed } = self;
        let bodies = &mut battle.bodies;
        roll.clear();
        let flocking = battle.field.iter().filter(|&&id| bodies[id].member.is_some());
        roll.extend(flocking.map(|&id| (bodies[id].kind, RoadIndex::of(bodies[id].along), id)));
        roll.sort_unstable();
        for flock in roll.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (kind, road, _) = flock[0];
            let Some(swarm) = &setup.arena[kind].swarm else { continue };
            let agent = |body: &Body| {
                let Member { across, heading, .. } = body.member?;
                let walked = (body.along - setup.routes[road].start).tiles() as f32;
                Some(Agent { at: Vector { x: walked, y: across } * (1.0 / swarm.body as f32), heading })
            };
            agents.clear();
            agents.extend(flock.iter().filter_map(|&(.., id)| agent(&bodies[id])));
            grid.sense(agents, &swarm.steering(), sensed);
            let turner = Turner::new(&swarm.steering(), STEER_EVERY.seconds());
            let edge = (swarm.corridor as f32 / 2.0).max(1e-3);
            for (&(.., id), sensed) in flock.iter().zip(&*sensed) {
                let noise = ((battle.now - battle.epoch).0 as u64) << 24 ^ u64::from(bodies[id].tag.number);
                let Some(member) = &mut bodies[id].member else { continue };
                let outward = member.across / edge;
                let wish = turner.wish(member.heading, sensed, Some(FORWARD))
                    - Vector { x: 0.0, y: outward * outward * outward };
                let heading = turner.turn(member.heading, wish.unit().unwrap_or(FORWARD), noise);
                let widest = Vector { x: HEADWAY, y: (1.0 - HEADWAY * HEADWAY).sqrt().copysign(heading.y) };
                member.heading = if heading.x < HEADWAY { widest } else { heading };
            }
        }
    }
}
