//! Springs as bytes, and back.

use glam::{DAffine3, DMat3, DVec3};

use super::collider::Shape;
use super::layout::{BONE_POINTS, Layout, STEP};
use super::state::State;
use crate::error::Error;
use crate::math::Transform;
use crate::snapshot::{Reader, RecordFormat, Writer};

/// A node's transform before a bone edited it, and after.
pub(super) type Edit = Option<[Transform; 2]>;

pub(super) const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNs",
    version: 2,
    name: "the saved springs",
    mismatch: "they are for another skeleton or other chains",
};

pub(super) fn write(writer: &mut Writer<'_>, state: &State, edits: &[Edit]) {
    // Points that are not finite start again at rest, as they do without a placement.
    let is_finite = state
        .points
        .as_flattened()
        .iter()
        .all(|number| number.is_finite());
    writer.optional(state.placement.filter(|_| is_finite), write_frame);
    writer.f64(state.since_step, 0.0);
    state
        .points
        .iter()
        .for_each(|point| writer.numbers(&point[..3], &[0.0; 3]));
    for &edit in edits {
        writer.optional(edit, |writer, [before, after]| {
            write_transform(writer, before, Transform::IDENTITY);
            write_transform(writer, after, before);
        });
    }
}

pub(super) fn read(
    reader: &mut Reader<'_>,
    layout: &Layout,
    state: &mut State,
    edits: &mut [Edit],
    keeps: bool,
) -> Result<(), Error> {
    let placement = reader.optional(read_frame)?;
    let since_step = reader.f64(0.0)?;
    reader.check((0.0..STEP).contains(&since_step), "the time since a step")?;
    if keeps {
        (state.placement, state.since_step) = (placement, since_step);
    }
    if reader.version == 1 {
        return read_version_1(reader, layout, state, edits, keeps);
    }
    for place in &mut state.points {
        let mut point = [0.0; 4];
        reader.numbers(&mut point[..3])?;
        if keeps {
            *place = point;
        }
    }
    for place in edits {
        let edit = reader.optional(read_edit)?;
        if keeps {
            *place = edit;
        }
    }
    Ok(())
}

/// It had its points in the world, and each chain its own shapes and centre. A plane collider had a point along its normal.
fn read_version_1(
    reader: &mut Reader<'_>,
    layout: &Layout,
    state: &mut State,
    edits: &mut [Edit],
    keeps: bool,
) -> Result<(), Error> {
    let origin = state.placement.unwrap_or_default().translation;
    let mut put = |point: usize, value: DVec3| {
        if keeps {
            state.points[point] = value.as_vec3().extend(0.0).into();
        }
    };
    for strand in &layout.strands {
        for &shape in &strand.colliders {
            let (first, start, end) = (
                layout.first_point_of_shape(shape),
                reader.vector(DVec3::ZERO)?,
                reader.vector(DVec3::ZERO)?,
            );
            put(first, start - origin);
            put(
                first + 1,
                end - if matches!(layout.shapes[shape].shape, Shape::Plane { .. }) {
                    start
                } else {
                    origin
                },
            );
        }
        let (point, normal) = (reader.vector(DVec3::ZERO)?, reader.vector(DVec3::ZERO)?);
        if let Some((plane, _)) = strand.plane {
            put(layout.first_point_of_shape(plane), point - origin);
            put(layout.first_point_of_shape(plane) + 1, normal);
        }
        if let Some(center) = strand.carry.checked_sub(1) {
            let (first, frame) = (layout.first_point_of_center(center), read_frame(reader)?);
            (0..3).for_each(|axis| put(first + axis, frame.matrix3.col(axis)));
            put(first + 3, frame.translation - origin);
        }
    }
    for (index, (bone, place)) in layout.bones.iter().zip(edits).enumerate() {
        let are_places = [bone.above.is_none(), false, true, true, false, false];
        for (point, is_place) in (BONE_POINTS * index..).zip(are_places) {
            put(
                point,
                reader.vector(DVec3::ZERO)? - if is_place { origin } else { DVec3::ZERO },
            );
        }
        // The flag said which node was edited, which follows from the chain.
        let edit = reader.optional(|reader| reader.flag().and_then(|_| read_edit(reader)))?;
        if keeps {
            *place = edit;
        }
    }
    Ok(())
}

fn read_edit(reader: &mut Reader<'_>) -> Result<[Transform; 2], Error> {
    let before = read_transform(reader, Transform::IDENTITY)?;
    Ok([before, read_transform(reader, before)?])
}

fn write_frame(writer: &mut Writer<'_>, frame: DAffine3) {
    for (axis, usual) in DVec3::AXES.into_iter().enumerate() {
        writer.vector(frame.matrix3.col(axis), usual);
    }
    writer.vector(frame.translation, DVec3::ZERO);
}

fn read_frame(reader: &mut Reader<'_>) -> Result<DAffine3, Error> {
    let [x, y, z] = DVec3::AXES.map(|usual| reader.vector(usual));
    Ok(DAffine3::from_mat3_translation(
        DMat3::from_cols(x?, y?, z?),
        reader.vector(DVec3::ZERO)?,
    ))
}

fn write_transform(writer: &mut Writer<'_>, transform: Transform, usual: Transform) {
    writer.numbers(transform.translation.as_ref(), usual.translation.as_ref());
    writer.numbers(transform.rotation.as_ref(), usual.rotation.as_ref());
    writer.numbers(transform.scale.as_ref(), usual.scale.as_ref());
}

fn read_transform(reader: &mut Reader<'_>, usual: Transform) -> Result<Transform, Error> {
    let mut transform = usual;
    let mut rotation = usual.rotation.to_array();
    reader.numbers(transform.translation.as_mut())?;
    reader.numbers(&mut rotation)?;
    reader.numbers(transform.scale.as_mut())?;
    transform.rotation = glam::Quat::from_array(rotation);
    Ok(transform)
}
