//! What a matched character plays and why, for tools.

use glam::{DAffine3, Vec3};

use super::features::{HORIZONS, cost};
use super::matcher::{Matcher, is_near};
use super::segment::sided;
use super::situation::Situation;
use super::stack::{Cursor, Stack};
use crate::locomotion::stepper::Stepper;
use crate::math::level::direction_of;

const RUNNERS_UP: usize = 4;
/// The points of a path, after its first.
const POINTS: u8 = 9;

/// What [`Character::match_trace`](crate::Character::match_trace) gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchTrace {
    /// The moment that plays, or that is fading in.
    pub playing: Candidate,
    /// How fast it plays.
    pub rate: f32,
    /// The best others, by rising cost. One takes over only if it costs clearly less, and not while the character is at rest.
    pub runners_up: Vec<Candidate>,
    /// Where the character is steered to go, at even moments of the time that is matched.
    pub wanted: Vec<PathPoint>,
    /// Where the take that plays would take it.
    pub chosen: Vec<PathPoint>,
}

/// A moment of a take, and how well it suits a character.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// Among the database's [takes](super::Database::takes).
    pub take: usize,
    /// In the clip's seconds.
    pub time: f32,
    /// Whether it is the take's mirror image.
    pub is_mirrored: bool,
    /// What each group of features and each further bone costs.
    pub costs: Vec<(String, f32)>,
}

/// A place on a path, in the world, at the character's height.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PathPoint {
    /// Under the hips.
    pub position: Vec3,
    /// The way that they face.
    pub facing: Vec3,
}

impl Candidate {
    /// The sum of its costs.
    pub fn cost(&self) -> f32 {
        self.costs.iter().map(|(_, cost)| cost).sum()
    }
}

impl Matcher {
    pub fn trace(
        &self,
        situation: &Situation<'_>,
        stack: &Stack,
        feet: &[Stepper; 2],
        to_world: DAffine3,
    ) -> Option<MatchTrace> {
        let (matching, steering) = (situation.matching, situation.steering);
        let voice = Some(stack.newest()).filter(|_| matching.plays(stack))?;
        let (store, subset, segment) = (
            matching.store(),
            matching.subset(),
            matching.segment(voice.cursor),
        );
        let cursor = Cursor {
            time: segment.within(voice.cursor.time),
            ..voice.cursor
        };
        let [_, query] = situation.query(cursor, self.sector(), Some(feet));
        let candidate = |cursor: Cursor| {
            let (segment, features) = (matching.segment(cursor), store.features(cursor));
            let costs = (store.weights.parts())
                .map(|(name, part)| (name.to_owned(), cost(&features[part.clone()], &query[part])));
            Candidate {
                take: segment.take,
                time: segment.clip_time(cursor.time),
                is_mirrored: cursor.is_mirrored,
                costs: costs.collect(),
            }
        };
        let mut found = vec![cursor];
        for _ in 0..RUNNERS_UP {
            let is_new = |row: usize| {
                let own = subset.cursor(store, row);
                (found.iter()).all(|&other| !is_near(matching, other, own))
            };
            let next = subset.index(store).nearest(&query, f32::INFINITY, &is_new);
            found.extend(next.map(|(row, _)| subset.cursor(store, row)));
        }
        let path = |at: &dyn Fn(f32) -> (Vec3, f32)| {
            let point = |index: u8| {
                let (place, heading) = at(HORIZONS[2] * f32::from(index) / f32::from(POINTS));
                let facing = to_world.transform_vector3(direction_of(heading).into());
                PathPoint {
                    position: to_world.transform_point3(place.into()).as_vec3(),
                    facing: facing.as_vec3().normalize_or_zero(),
                }
            };
            (0..=POINTS).map(point).collect()
        };
        Some(MatchTrace {
            playing: candidate(cursor),
            rate: voice.rate,
            runners_up: found[1..].iter().copied().map(candidate).collect(),
            wanted: path(&|seconds| {
                let then = steering.after(seconds, situation.options);
                situation.placed(&then, (Vec3::ZERO, 0.0))
            }),
            chosen: path(&|seconds| {
                let own = sided(segment.travel(cursor.time, seconds), cursor.is_mirrored);
                situation.placed(steering, own)
            }),
        })
    }
}
