//! An inertia as bytes. Its two poses are most of it, and most of their numbers are a flag each.

use std::num::NonZeroU8;

use glam::DVec3;

use crate::animator::graph::CurveId;
use crate::animator::state::inertia::{Inertia, InertiaStage};
use crate::clip::root_path::Displacement;
use crate::error::Error;
use crate::pose::locals::{Locals, ROTATION};
use crate::pose::saving::{LARGEST_OF_ROTATION, read_numbers, read_pose, write_pose};
use crate::pose::with_scratch;
use crate::simd::Quad;
use crate::skeleton::Skeleton;
use crate::snapshot::{Reader, Writer};

const PROFILES: usize = u8::MAX as usize;

pub(super) fn write_displacement(writer: &mut Writer<'_>, displacement: Displacement) {
    writer.vector(displacement.translation, DVec3::ZERO);
    writer.f64(displacement.turn, 0.0);
}

pub(super) fn read_displacement(reader: &mut Reader<'_>) -> Result<Displacement, Error> {
    Ok(Displacement {
        translation: reader.vector(DVec3::ZERO)?,
        turn: reader.f64(0.0)?,
    })
}

pub(super) fn write_profile(writer: &mut Writer<'_>, profile: Option<NonZeroU8>) {
    writer.optional(profile, |writer, profile| {
        writer.index((profile.get() - 1).into(), PROFILES)
    });
}

pub(super) fn read_profile(reader: &mut Reader<'_>) -> Result<Option<NonZeroU8>, Error> {
    reader.optional(|reader| {
        Ok(NonZeroU8::MIN.saturating_add(reader.index(PROFILES, "a fade's profile")? as u8))
    })
}

pub(super) fn write_inertia(writer: &mut Writer<'_>, skeleton: &Skeleton, inertia: &Inertia) {
    let is_captured = writer.flag(inertia.stage == InertiaStage::Captured);
    writer.f32(inertia.seconds, 0.0);
    if !is_captured {
        writer.f32(inertia.elapsed, 0.0);
        writer.f32(inertia.layer_weight, 1.0);
    }
    write_displacement(writer, inertia.root_velocity);
    write_profile(writer, inertia.profile);
    for &(id, value) in &inertia.curves {
        writer.flag(true);
        writer.whole(id.0);
        writer.f32(value, 0.0);
    }
    writer.flag(false);
    let [now, next] = &inertia.offsets.poses;
    with_scratch(skeleton, |[unchanged, ..]| {
        become_no_change(unchanged, skeleton);
        write_pose(writer, skeleton, now, unchanged);
    });
    write_pose(writer, skeleton, next, now);
    if is_captured {
        for node in 0..skeleton.node_count() {
            writer.numbers(
                &inertia.offsets.plain_rotations[node],
                &now.parts()[ROTATION][node],
            );
            writer.flag(now.visibility.is_hidden(node));
        }
    }
}

/// Without a `place`, this only checks.
pub(super) fn read_inertia(
    reader: &mut Reader<'_>,
    skeleton: &Skeleton,
    mut place: Option<&mut Inertia>,
) -> Result<(), Error> {
    let is_captured = reader.flag()?;
    let seconds = reader.f32(0.0)?;
    let (elapsed, layer_weight) = if is_captured {
        (0.0, 1.0)
    } else {
        (reader.f32(0.0)?, reader.f32(1.0)?)
    };
    reader.check(
        seconds.is_normal() && (0.0..seconds).contains(&elapsed),
        "an inertia's time",
    )?;
    reader.check((0.0..=1.0).contains(&layer_weight), "an inertia's weight")?;
    let root_velocity = read_displacement(reader)?;
    let profile = if reader.version >= 2 {
        read_profile(reader)?
    } else {
        None
    };
    place.iter_mut().for_each(|inertia| inertia.curves.clear());
    while reader.version >= 2 && reader.flag()? {
        let curve = (CurveId(reader.whole()?), reader.f32(0.0)?);
        place
            .iter_mut()
            .for_each(|inertia| inertia.curves.push(curve));
    }
    with_scratch(skeleton, |[now, next, plain, ..]| {
        become_no_change(now, skeleton);
        read_pose(reader, skeleton, now)?;
        next.copy_from(now);
        read_pose(reader, skeleton, next)?;
        plain.copy_from(now);
        if is_captured {
            let rotations = &mut plain.parts_mut()[ROTATION][..skeleton.node_count()];
            for (node, rotation) in rotations.iter_mut().enumerate() {
                read_numbers(reader, rotation, LARGEST_OF_ROTATION)?;
                now.visibility.set_hiddenness(node, reader.flag()?.into());
            }
        }
        if let Some(inertia) = place {
            inertia.stage = if is_captured {
                InertiaStage::Captured
            } else {
                InertiaStage::Fading
            };
            inertia.offsets.poses[0].copy_from(now);
            inertia.offsets.poses[1].copy_from(next);
            plain.parts()[ROTATION].clone_into(&mut inertia.offsets.plain_rotations);
            inertia.root_velocity = root_velocity;
            inertia.elapsed = elapsed;
            inertia.profile = profile;
            inertia.seconds = seconds;
            inertia.layer_weight = layer_weight;
        }
        Ok(())
    })
}

/// The difference between a pose and itself, which does not depend on how a rest pose was rounded.
fn become_no_change(pose: &mut Locals, skeleton: &Skeleton) {
    const PARTS: [Quad; 3] = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [0.0; 4]];
    pose.copy_from(skeleton.rest_locals());
    for (quads, none) in pose.parts_mut().into_iter().zip(PARTS) {
        quads.fill(none);
    }
    pose.weights.fill(0.0);
    pose.visibility.clear();
}
