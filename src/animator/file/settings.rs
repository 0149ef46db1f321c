//! How a motion in a file is played.

use super::reading::{Reading, at_most};
use crate::animator::describe::motion::Reference;
use crate::animator::describe::{ActionOptions, Motion, RootMotionSource};
use crate::animator::graph::Repeat;
use crate::clip::Clip;
use crate::documents::{
    Axis, CurveEntry, EventEntry, MotionSettings, NodeEntry, ReferenceEntry, ReferenceName,
    RepeatMode, RootMotionEntry, Scope, ShortOr, ValueEntry,
};
use crate::error::{Error, Origin};
use crate::pose::Pose;

const MOST_FEET: usize = 16;
const MOST_MARKERS: usize = 64;

/// They go over those that an included motion has.
pub(super) fn with_settings(
    reading: &Reading<'_>,
    mut motion: Motion,
    own: &MotionSettings,
    origin: &Origin,
) -> Result<Motion, Error> {
    let repeat = own.repeat.map(|mode| match mode {
        RepeatMode::Loop => Repeat::Loop,
        RepeatMode::Once => Repeat::Once,
        RepeatMode::PingPong => Repeat::PingPong,
    });
    motion.repeat = repeat.or(motion.repeat);
    motion.speed *= own.speed.unwrap_or(1.0);
    motion.speed_parameter = own.speed_from.clone().or(motion.speed_parameter);
    motion.time_parameter = own.time_from.clone().or(motion.time_parameter);
    motion.range = own.range.map(|[start, end]| start..end).or(motion.range);
    motion.layer = own.layer.clone();
    if let Some(entry) = &own.root_motion {
        motion.root_motion = Some(read_root_motion(
            reading,
            entry,
            &origin.key("root_motion"),
        )?);
    }
    if own.blend_in.is_some() || own.blend_out.is_some() || own.inertial {
        let usual = ActionOptions::default();
        motion.options = Some(ActionOptions {
            blend_in: own.blend_in.unwrap_or(usual.blend_in),
            blend_out: own.blend_out.unwrap_or(usual.blend_out),
            inertial: own.inertial,
            ..usual
        });
    }
    at_most(own.sync_feet.len(), MOST_FEET, &origin.key("sync_feet"))?;
    for (index, foot) in own.sync_feet.iter().enumerate() {
        motion
            .feet
            .push(reading.node(foot, &origin.key("sync_feet").index(index))?);
    }
    let motion = with_cues(motion, own, origin)?;
    Ok(if own.mirrored {
        motion.mirrored()
    } else {
        motion
    })
}

fn with_cues(mut motion: Motion, own: &MotionSettings, origin: &Origin) -> Result<Motion, Error> {
    for (name, events, _) in own.events.sorted(origin) {
        for event in events.as_slice() {
            motion = match *event {
                ShortOr::Short(time)
                | ShortOr::Full(EventEntry {
                    time, value: None, ..
                }) => motion.event(time, name),
                ShortOr::Full(EventEntry {
                    time,
                    value: Some(ValueEntry::Number(number)),
                    ..
                }) => motion.event_with(time, name, number),
                ShortOr::Full(EventEntry {
                    time,
                    value: Some(ValueEntry::Text(ref text)),
                    ..
                }) => motion.event_with(time, name, text.as_str()),
            };
        }
    }
    for (name, times, origin) in own.sync_markers.sorted(&origin.key("sync_markers")) {
        motion = times
            .as_slice()
            .iter()
            .fold(motion, |motion, &time| motion.sync_marker(time, name));
        if motion.markers.len() > MOST_MARKERS {
            return Err(origin.fault(format_args!(
                "the clip has more than {MOST_MARKERS} sync markers, which is the limit"
            )));
        }
    }
    for (name, spans, _) in own.windows.sorted(origin) {
        motion = spans
            .as_slice()
            .iter()
            .fold(motion, |motion, &[start, end]| {
                motion.window(start..end, name)
            });
    }
    for (name, curve, _) in own.curves.sorted(origin) {
        motion = match curve {
            CurveEntry::Constant(value) => motion.curve(name, [(0.0, *value)]),
            CurveEntry::Keys(keys) => motion.curve(name, keys.iter().map(|&key| key.into())),
        };
    }
    Ok(motion)
}

pub(super) fn read_reference<'a>(
    reading: &Reading<'a>,
    scope: &Scope<'a>,
    clip: &Clip,
    entry: &'a ReferenceEntry,
    origin: &Origin,
) -> Result<Reference, Error> {
    let mut pose = Box::new(Pose::new(reading.description.skeleton()));
    let frame = match entry {
        ReferenceEntry::Named(ReferenceName::Start) => return Ok(Reference::Own(0.0)),
        ReferenceEntry::Named(ReferenceName::Rest) => return Ok(Reference::Pose(pose)),
        ReferenceEntry::Frame(frame) => frame,
    };
    let other = frame
        .clip
        .as_ref()
        .map(|name| reading.clip(scope, name, &origin.key("clip")))
        .transpose()?;
    let (time, length) = (frame.time.unwrap_or(0.0), other.unwrap_or(clip).duration());
    if !(0.0..=length).contains(&time) {
        return Err(origin.fault(format_args!(
            "the time is not within the clip's {length} seconds"
        )));
    }
    Ok(other.map_or(Reference::Own(time), |other| {
        other.sample(time, &mut pose);
        Reference::Pose(pose)
    }))
}

pub(super) fn read_root_motion(
    reading: &Reading<'_>,
    entry: &ShortOr<NodeEntry, RootMotionEntry>,
    origin: &Origin,
) -> Result<RootMotionSource, Error> {
    let own = match entry {
        ShortOr::Short(node) => return Ok(RootMotionSource::new(reading.node(node, origin)?)),
        ShortOr::Full(own) => own,
    };
    let mut source = RootMotionSource::new(reading.node(&own.node, &origin.key("node"))?);
    if let Some(axes) = &own.axes {
        source = source.axes([Axis::X, Axis::Y, Axis::Z].map(|axis| axes.contains(&axis)));
    }
    Ok(RootMotionSource {
        turning: own.turning,
        unblended: own.unblended,
        ..source
    })
}
