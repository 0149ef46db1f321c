//! A pose as fields of saved state. A number that has its usual value is only a flag.

use super::locals::{Locals, ROTATION};
use super::visibility::Visibility;
use crate::error::Error;
use crate::skeleton::Skeleton;
use crate::snapshot::{Reader, Writer};

/// How many numbers of a translation, a rotation and a scale are in use.
const WIDTHS: [usize; 3] = [3, 4, 3];
/// The rotations of an inertia's later pose are carried on in a straight line, and so not of unit length.
pub(crate) const LARGEST_OF_ROTATION: f32 = 16.0;
/// Leaves room to carry a translation, a scale or a morph weight on.
pub(super) const LARGEST_OF_OTHERS: f32 = 1e30;

pub(crate) fn write_pose(
    writer: &mut Writer<'_>,
    skeleton: &Skeleton,
    pose: &Locals,
    usual: &Locals,
) {
    for (part, width) in WIDTHS.into_iter().enumerate() {
        for node in 0..skeleton.node_count() {
            writer.numbers(
                &pose.parts()[part][node][..width],
                &usual.parts()[part][node],
            );
        }
    }
    writer.numbers(&pose.weights, &usual.weights);
}

/// `pose` holds the usual numbers.
pub(crate) fn read_pose(
    reader: &mut Reader<'_>,
    skeleton: &Skeleton,
    pose: &mut Locals,
) -> Result<(), Error> {
    for (part, quads) in pose.parts_mut().into_iter().enumerate() {
        let largest = if part == ROTATION {
            LARGEST_OF_ROTATION
        } else {
            LARGEST_OF_OTHERS
        };
        for quad in &mut quads[..skeleton.node_count()] {
            read_numbers(reader, &mut quad[..WIDTHS[part]], largest)?;
        }
    }
    read_numbers(reader, &mut pose.weights, LARGEST_OF_OTHERS)
}

pub(crate) fn read_numbers(
    reader: &mut Reader<'_>,
    numbers: &mut [f32],
    largest: f32,
) -> Result<(), Error> {
    reader.numbers(numbers)?;
    reader.check(
        numbers.iter().all(|number| number.abs() <= largest),
        "a pose",
    )
}

pub(crate) fn write_visibility(
    writer: &mut Writer<'_>,
    skeleton: &Skeleton,
    visibility: &Visibility,
) {
    if writer.flag((0..skeleton.node_count()).any(|node| visibility.is_hidden(node))) {
        (0..skeleton.node_count()).for_each(|node| _ = writer.flag(visibility.is_hidden(node)));
    }
}

/// Without a `place`, this only checks.
pub(crate) fn read_visibility(
    reader: &mut Reader<'_>,
    skeleton: &Skeleton,
    mut place: Option<&mut Visibility>,
) -> Result<(), Error> {
    place.iter_mut().for_each(|place| place.clear());
    for node in 0..if reader.flag()? {
        skeleton.node_count()
    } else {
        0
    } {
        let is_hidden = reader.flag()?;
        place
            .iter_mut()
            .for_each(|place| place.set_hiddenness(node, is_hidden.into()));
    }
    Ok(())
}
