//! The grounds that a character is driven over.

use std::f32::consts::TAU;
use std::sync::Arc;

use sinew::glam::{Vec2, Vec3};
use sinew::{Character, Error, Model, Transform};

use crate::stage::terrain::Terrain;

/// In metres, from the middle: of the open ground along z, of what is drawn of it along x, and of the platform.
const HALF_LENGTH: i16 = 60;
const HALF_WIDTH: i16 = 24;
const PLATFORM: i16 = 3;
/// A flight's steps, and each one's tread and riser in metres.
const STEPS: u8 = 6;
const STEP: Vec2 = Vec2::new(1.0 / 3.0, 0.17);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ground {
    #[default]
    Flat,
    Hills,
    Stairs,
    Platform,
}

/// It is made for a character's size: its metre is `unit` long.
pub struct Track {
    pub ground: Ground,
    pub terrain: Terrain,
    pub scenery: Arc<Model>,
    unit: f32,
    seconds: f32,
}

impl Track {
    pub fn new(ground: Ground, unit: f32) -> Result<Self, Error> {
        let level = |reach: i16| (-reach..=reach).map(|z| Vec2::X * f32::from(z)).collect();
        let profile: Vec<Vec2> = match ground {
            Ground::Flat => level(HALF_LENGTH),
            Ground::Platform => level(PLATFORM),
            Ground::Hills => (-4 * HALF_LENGTH..=4 * HALF_LENGTH)
                .map(|point| 0.25 * f32::from(point))
                .map(|z| Vec2::new(z, 0.6 * (1.0 - (TAU * z / 10.0).cos())))
                .collect(),
            Ground::Stairs => (-HALF_LENGTH..HALF_LENGTH)
                .step_by(10)
                .flat_map(|z| flights(z.into()))
                .collect(),
        };
        let terrain = Terrain::new(
            profile.into_iter().map(|point| point * unit).collect(),
            Vec3::ZERO,
        );
        let tiles = if ground == Ground::Platform {
            PLATFORM
        } else {
            HALF_WIDTH
        };
        Ok(Self {
            scenery: Arc::new(terrain.model(unit, tiles)?),
            ground,
            terrain,
            unit,
            seconds: 0.0,
        })
    }

    /// The character makes its frame, and is kept from the edge.
    pub fn advance(&mut self, character: &mut Character, dt: f32) {
        let mut reach = Vec3::new(f32::MAX, f32::MAX, f32::from(HALF_LENGTH - 1) * self.unit);
        if self.ground == Ground::Platform {
            // It is a cart and a lift at once.
            self.seconds += dt;
            let goal = Vec3::new(
                2.5 * (0.6 * self.seconds).sin(),
                0.5 - 0.5 * (0.9 * self.seconds).cos(),
                0.0,
            );
            self.terrain.velocity = if dt > 0.0 {
                (goal * self.unit - self.terrain.offset) / dt
            } else {
                Vec3::ZERO
            };
            reach = Vec3::splat((f32::from(PLATFORM) - 0.6) * self.unit).with_y(f32::MAX);
        }
        let place = character.placement().translation - self.terrain.offset;
        character
            .set_position(character.position() + (place.clamp(-reach, reach) - place).as_dvec3());
        self.terrain.advance(character, dt);
    }

    /// As it was after so many seconds, when its ground had moved so far.
    pub fn return_to(&mut self, seconds: f32, offset: Vec3) {
        (self.seconds, self.terrain.offset) = (seconds, offset);
    }

    /// Open ground is the same all along x, so its scenery goes along with a character that is at `place`.
    pub fn placement(&self, place: Vec3) -> Transform {
        let period = 2.0 * self.unit;
        let along = if self.ground == Ground::Platform {
            0.0
        } else {
            (place.x / period).round() * period
        };
        Transform::from_translation(self.terrain.offset + Vec3::X * along)
    }
}

/// Ten metres from `start`: a floor, a flight up, a landing, a flight down, and a floor.
fn flights(start: f32) -> Vec<Vec2> {
    let mut half = vec![Vec2::ZERO, Vec2::X];
    for step in 0..STEPS {
        let foot = 2.0 * Vec2::X + f32::from(step) * STEP;
        half.extend([foot, foot + Vec2::Y * STEP.y]);
    }
    half.extend([4.0, 5.0].map(|z| Vec2::new(z, f32::from(STEPS) * STEP.y)));
    let back = half
        .iter()
        .rev()
        .skip(1)
        .map(|point| Vec2::new(10.0 - point.x, point.y));
    half.iter()
        .copied()
        .chain(back)
        .map(|point| point + Vec2::X * start)
        .collect()
}
