//! What the parts of saved springs share.

use glam::{DAffine3, DMat3, DVec3};

use crate::error::Error;
use crate::math::Transform;
use crate::snapshot::{Reader, RecordFormat, Writer};

pub(super) const FORMAT: RecordFormat = RecordFormat {
    tag: *b"SNs",
    version: 1,
    name: "the saved springs",
    mismatch: "they are for another skeleton or other chains",
};

pub(super) fn write_frame(writer: &mut Writer<'_>, frame: DAffine3) {
    for (axis, usual) in DVec3::AXES.into_iter().enumerate() {
        writer.vector(frame.matrix3.col(axis), usual);
    }
    writer.vector(frame.translation, DVec3::ZERO);
}

pub(super) fn read_frame(reader: &mut Reader<'_>) -> Result<DAffine3, Error> {
    let [x, y, z] = DVec3::AXES.map(|usual| reader.vector(usual));
    Ok(DAffine3::from_mat3_translation(
        DMat3::from_cols(x?, y?, z?),
        reader.vector(DVec3::ZERO)?,
    ))
}

pub(super) fn write_transform(writer: &mut Writer<'_>, transform: Transform, usual: Transform) {
    writer.numbers(transform.translation.as_ref(), usual.translation.as_ref());
    writer.numbers(transform.rotation.as_ref(), usual.rotation.as_ref());
    writer.numbers(transform.scale.as_ref(), usual.scale.as_ref());
}

pub(super) fn read_transform(
    reader: &mut Reader<'_>,
    usual: Transform,
) -> Result<Transform, Error> {
    let mut transform = usual;
    let mut rotation = usual.rotation.to_array();
    reader.numbers(transform.translation.as_mut())?;
    reader.numbers(&mut rotation)?;
    reader.numbers(transform.scale.as_mut())?;
    transform.rotation = glam::Quat::from_array(rotation);
    Ok(transform)
}

/// Reads a point that is usually zero into `place`, if it is to be kept.
pub(super) fn read_point(
    reader: &mut Reader<'_>,
    keeps: bool,
    place: &mut DVec3,
) -> Result<(), Error> {
    let point = reader.vector(DVec3::ZERO)?;
    if keeps {
        *place = point;
    }
    Ok(())
}
