//! The frames, as channels.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::hierarchy::{Column, Joint};
use super::words::Words;
use crate::clip::{Channel, Property};
use crate::import::error::{ErrorKind, Result};
use crate::import::fault;
use crate::import::limits::{Limits, allowance};
use crate::import::problem::Problems;

/// No frame lasts so long, so a frame time from this on is a rate.
const LEAST_RATE: f32 = 5.0;

#[derive(Default)]
pub(super) struct Motion {
    /// None if the file has no frames. Lengths are in the file's own unit.
    pub channels: Vec<Channel>,
    pub frame_time: f32,
}

pub(super) fn read_motion(
    words: &mut Words<'_>,
    joints: &[Joint],
    limits: &Limits,
    problems: &mut Problems,
) -> Result<Motion> {
    if words.clone().word().is_empty() {
        return Ok(Motion::default());
    }
    words.expect("Frames")?;
    words.accept(":");
    let declared = words.count()?;
    let count_place = words.place();
    words.expect("Frame")?;
    words.expect("Time")?;
    words.accept(":");
    let mut frame_time = words.number()?;
    if frame_time >= LEAST_RATE {
        let message =
            format_args!("the frame time of {frame_time} is read as so many frames a second");
        problems.add(&fault::FRAME_TIME, words.place(), message);
        frame_time = frame_time.recip();
    }

    let width: usize = joints.iter().map(|joint| joint.columns.len()).sum();
    let moving = Vec::from_iter(
        joints
            .iter()
            .enumerate()
            .filter(|(_, joint)| !joint.columns.is_empty()),
    );
    let mut keys = vec![(Vec::new(), Vec::new()); moving.len()];
    let frames = count_rows(words.clone(), 7 * moving.len(), limits)?;
    if frame_time <= 0.0 && frames > 1 {
        return Err(words.error(ErrorKind::Invalid, "the frame time must be above 0"));
    }
    let mut numbers = Vec::new();
    for frame in 1..=frames {
        numbers.clear();
        for word in words.row().split_whitespace().take(width + 1) {
            numbers.push(words.parse(word)?);
        }
        if numbers.len() != width {
            let has = if numbers.len() > width {
                "more".to_owned()
            } else {
                numbers.len().to_string()
            };
            let message = format_args!(
                "frame {frame} needs {width} numbers, one for each channel, and has {has}"
            );
            let is_cut_off = frame == frames && numbers.len() < width;
            return Err(words.error(
                if is_cut_off {
                    ErrorKind::Truncated
                } else {
                    ErrorKind::Invalid
                },
                message,
            ));
        }
        let mut numbers = numbers.iter().copied();
        for ((_, joint), (translations, rotations)) in moving.iter().zip(&mut keys) {
            let (translation, rotation) = placement(joint, &mut numbers);
            translations.extend(translation.iter().flat_map(Vec3::to_array));
            rotations.extend(rotation.iter().flat_map(|rotation| rotation.to_array()));
        }
    }
    if frames != declared && width > 0 {
        let message =
            format_args!("the file says that it has {declared} frames, but it has {frames}");
        problems.add(&fault::FRAME_COUNT, count_place, message);
    }
    let times: Arc<[f32]> = (0..frames).map(|frame| frame as f32 * frame_time).collect();
    let channels = moving
        .iter()
        .zip(keys)
        .flat_map(|(&(node, _), (translations, rotations))| {
            [
                (Property::Translation, translations),
                (Property::Rotation, rotations),
            ]
            .map(|(property, values)| Channel::new(node, property, times.clone(), values))
        });
    Ok(Motion {
        channels: channels
            .filter(|channel| !channel.values.is_empty())
            .collect(),
        frame_time,
    })
}

/// The rows are counted and weighed first, so that a file past the limit is refused before any is parsed.
fn count_rows(mut words: Words<'_>, numbers_per_frame: usize, limits: &Limits) -> Result<usize> {
    let mut rows = 0;
    let decoded_bytes = allowance!(limits, decoded_bytes);
    while !words.row().is_empty() {
        decoded_bytes
            .spend(4 * (1 + numbers_per_frame as u64))
            .map_err(|error| error.at(words.place()))?;
        rows += 1;
    }
    Ok(rows)
}

/// A position takes the place of the offset. Rotations are in degrees, each about the axes that
/// those before it have left.
fn placement(
    joint: &Joint,
    numbers: &mut impl Iterator<Item = f32>,
) -> (Option<Vec3>, Option<Quat>) {
    let mut translation = None;
    let mut rotation = None;
    for (&column, number) in joint.columns.iter().zip(numbers) {
        match column {
            Column::Position(axis) => translation.get_or_insert(joint.offset)[axis] = number,
            Column::Rotation(axis) => {
                *rotation.get_or_insert(Quat::IDENTITY) *=
                    Quat::from_axis_angle(Vec3::AXES[axis], number.to_radians());
            }
        }
    }
    (translation, rotation)
}
