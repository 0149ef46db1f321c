//! Reading the saved foot placement and foot lock of version 1, which kept their places in the world.

use glam::{DAffine3, DVec3, Vec3};

use super::foot::{Contact, Foot, Print};
use super::solver::{Body, FootSolver};
use crate::error::Error;
use crate::math::level::{direction_of, heading_of};
use crate::snapshot::{Plain, Reader};

pub(super) fn read_placement(
    solver: &mut FootSolver,
    reader: &mut Reader<'_>,
    keeps: bool,
) -> Result<(), Error> {
    let (is_settled, mut origin) = (reader.flag()?, None);
    for index in 0..solver.feet.len() {
        let (height, normal) = (reader.f64(0.0)?, reader.vector(DVec3::Y)?);
        let foothold = reader.optional(|reader| reader.vector(DVec3::ZERO))?;
        origin = origin.or(foothold);
        let base = foothold
            .zip(origin)
            .map_or(DVec3::Y * height, |(own, origin)| own - origin);
        let slope = (normal / -normal.y.max(0.2)).with_y(0.0);
        let mut foot = Foot {
            print: Print {
                base: base.as_vec3(),
                heading: 0.0,
                slope: slope.as_vec3(),
            },
            ..Foot::default()
        };
        reader.check(
            foot.is_sound() && normal.length() < 1.001,
            "the ground under a foot",
        )?;
        if keeps {
            solver.feet[index] = foot;
        }
    }
    if keeps {
        solver.body = body_at(origin.filter(|_| is_settled), Vec3::ZERO, true);
    }
    Ok(())
}

pub(super) fn read_lock(
    solver: &mut FootSolver,
    reader: &mut Reader<'_>,
    keeps: bool,
) -> Result<(), Error> {
    let origin = reader.optional(|reader| reader.vector(DVec3::ZERO))?;
    let mut body = body_at(origin, reader.vector(DVec3::ZERO)?.as_vec3(), false);
    reader.check(body.is_sound(), "the direction of travel")?;
    for index in 0..solver.feet.len() {
        let is_planted = reader.flag()?;
        // The seconds left of a step, which is now finished as a lifted foot returns; the turn; and the pelvis's drop.
        let [_, turn, _] = [reader.f64(0.0)?, reader.f64(0.0)?, reader.f64(0.0)?];
        let mut vector = || reader.vector(DVec3::ZERO);
        let (shift, left, posed, held) = (
            vector()?,
            vector()?,
            [vector()?, vector()?],
            [vector()?, vector()?],
        );
        let heading = heading_of(left.as_vec3().cross(Vec3::Y));
        // The floor under the ankle and under the toes, of which the lower was held.
        let lower = usize::from(posed[1].y < posed[0].y);
        let back = direction_of(heading) * solver.sole(index).reaches[1] * lower as f32;
        let base = ((held[lower] - origin.unwrap_or(held[lower])).as_vec3() - back).with_y(0.0);
        let mut foot = Foot {
            contact: if is_planted {
                Contact::Planted
            } else {
                Contact::Free
            },
            print: Print {
                base,
                heading,
                slope: Vec3::ZERO,
            },
            posed: posed[lower].as_vec3() - Vec3::Z * back.length(),
            ..Foot::default()
        };
        (foot.shift.value, foot.turn.value) = (shift.as_vec3(), turn as f32);
        reader.check(foot.is_sound(), "a foot's hold")?;
        if keeps {
            solver.feet[index] = foot;
        }
    }
    if keeps {
        solver.body = body;
    }
    Ok(())
}

/// With the world's axes, which the next frame shifts into its own.
fn body_at(origin: Option<DVec3>, travel: Vec3, is_grounded: bool) -> Body {
    Body {
        to_world: origin.map(DAffine3::from_translation),
        is_grounded,
        travel,
        ..Body::default()
    }
}
