//! A motion in a file: a clip, a blend space, a machine or nothing.

use glam::Vec2;

use super::keys;
use super::reading::{MOST_PARTS, Reading};
use super::transition::{ANY_STATE, read_transition};
use crate::animator::describe::motion::Reference;
use crate::animator::describe::{Machine, Motion, RootMotionSource};
use crate::animator::graph::Repeat;
use crate::animator::graph::parameter::{NUMBERS, Parameter, find_parameter};
use crate::clip::Clip;
use crate::error::{Error, find_name};
use crate::json::{Json, Object, Value};
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// A motion has one of these keys.
const KINDS: [&str; 5] = ["clip", "blend_1d", "blend_2d", "blend_by_speed", "states"];
const MOST_FEET: usize = 16;
const MOST_MARKERS: usize = 64;

pub(super) fn read_motion(reading: &mut Reading<'_>, value: &Value<'_>) -> Result<Motion, Error> {
    if let Some(place) = value.get("at") {
        return Err(
            place.fault(r#"it applies only to the motions of a "blend_1d" or a "blend_2d""#)
        );
    }
    read_placed(reading, value)
}

/// It may have an `at`, which is its blend space's to read.
fn read_placed(reading: &mut Reading<'_>, value: &Value<'_>) -> Result<Motion, Error> {
    reading.count_motion(value)?;
    let mut motion = match value.json {
        Json::Null => Motion::none(),
        Json::Text(_) => find_clip(reading.model, value)?.into(),
        Json::Object(_) => {
            let object = value.object(keys::MOTION)?;
            with_settings(
                read_source(reading, &object)?,
                &object,
                reading.model.skeleton(),
            )?
        }
        _ => return Err(value.expected("a clip's name, an object or null")),
    };
    motion.origin = value.origin.clone();
    Ok(motion)
}

fn read_source(reading: &mut Reading<'_>, object: &Object<'_>) -> Result<Motion, Error> {
    let Some((kind, value)) = object.at_most_one_of(&KINDS)? else {
        return Err(object.0.fault(format_args!("it needs one of {KINDS:?}")));
    };
    object.allow("difference_from", kind == "clip", "a clip")?;
    object.allow("motions", kind.starts_with("blend"), "a blend space")?;
    object.allow("start", kind == "states", "a machine")?;
    object.allow("transitions", kind == "states", "a machine")?;
    match kind {
        "clip" => read_clip(reading.model, &value, object),
        "states" => Ok(read_machine(reading, &value, object)?.into()),
        "blend_by_speed" => {
            let parameter = number_parameter(&reading.parameters, &value)?;
            let motions = object.required("motions")?.list()?;
            let motions = motions.iter().map(|motion| read_motion(reading, motion));
            Ok(Motion::blend_by_speed(
                parameter,
                motions.collect::<Result<Vec<_>, _>>()?,
            ))
        }
        "blend_1d" => {
            let parameter = number_parameter(&reading.parameters, &value)?;
            Ok(Motion::blend_1d(
                parameter,
                read_places(reading, object, Value::number)?,
            ))
        }
        _ => {
            let names = value.pair("two parameters' names")?;
            let [x, y] = names
                .each_ref()
                .map(|name| number_parameter(&reading.parameters, name));
            let point = |place: &Value<'_>| {
                let [x, y] = place.pair("[x, y]")?;
                Ok(Vec2::new(x.number()?, y.number()?))
            };
            Ok(Motion::blend_2d(
                [x?, y?],
                read_places(reading, object, point)?,
            ))
        }
    }
}

fn number_parameter<'a>(parameters: &[Parameter], value: &Value<'a>) -> Result<&'a str, Error> {
    let name = value.name()?;
    find_parameter(parameters, name, NUMBERS).map_err(|error| value.origin.locate(error))?;
    Ok(name)
}

fn read_places<'a, T>(
    reading: &mut Reading<'_>,
    space: &Object<'a>,
    read_place: impl Fn(&Value<'a>) -> Result<T, Error>,
) -> Result<Vec<(T, Motion)>, Error> {
    let mut placed = Vec::new();
    for value in space.required("motions")?.list()? {
        let motion = read_placed(reading, &value)?;
        let missing = || value.fault(r#"it needs a place, as in {"at": …, "clip": …}"#);
        placed.push((read_place(&value.get("at").ok_or_else(missing)?)?, motion));
    }
    Ok(placed)
}

fn find_clip<'a>(model: &'a Model, name: &Value<'_>) -> Result<&'a Clip, Error> {
    model
        .clip(name.name()?)
        .map_err(|error| name.origin.locate(error))
}

fn read_clip(model: &Model, name: &Value<'_>, object: &Object<'_>) -> Result<Motion, Error> {
    let clip = find_clip(model, name)?;
    let mut motion = Motion::from(clip);
    motion.difference_from = object.optional("difference_from", |value| {
        read_reference(model, clip, value)
    })?;
    Ok(motion)
}

fn read_reference(model: &Model, clip: &Clip, value: &Value<'_>) -> Result<Reference, Error> {
    let mut pose = Box::new(Pose::new(model.skeleton()));
    if !matches!(value.json, Json::Object(_)) {
        let is_start = value.choice("reference", &[("start", true), ("rest", false)])?;
        return Ok(if is_start {
            Reference::Own(0.0)
        } else {
            Reference::Pose(pose)
        });
    }
    let moment = value.object(keys::REFERENCE)?;
    let other = moment.optional("clip", |name| find_clip(model, name))?;
    let time = moment.or_default("time", Value::number)?;
    let length = other.unwrap_or(clip).duration();
    if !(0.0..=length).contains(&time) {
        return Err(value.fault(format_args!(
            "the time is not within the clip's {length} seconds"
        )));
    }
    Ok(other.map_or(Reference::Own(time), |other| {
        other.sample(time, &mut pose);
        Reference::Pose(pose)
    }))
}

fn read_machine(
    reading: &mut Reading<'_>,
    states: &Value<'_>,
    object: &Object<'_>,
) -> Result<Machine, Error> {
    let mut states = states.named_up_to(MOST_PARTS)?;
    // Tools may put an object's keys in any order, so the first cannot be the start.
    if states.len() > 1 || object.get("start").is_some() {
        let start = object.required("start")?;
        let index = find_name("state", start.name()?, states.iter().map(|(name, _)| *name));
        states[..=index.map_err(|error| start.origin.locate(error))?].rotate_right(1);
    }
    let mut machine = Machine::new();
    for (name, value) in states {
        if name == ANY_STATE {
            return Err(value.fault(format_args!(
                "{ANY_STATE:?} stands for any state, and cannot name one"
            )));
        }
        machine = machine.state(name, read_motion(reading, &value)?);
    }
    for value in object.or_default("transitions", |list| list.list_of_up_to(MOST_PARTS))? {
        reading.count_transition(&value)?;
        if let Some(from) = value.get("from")
            && from.name().is_ok_and(|name| {
                name.eq_ignore_ascii_case("any")
                    && machine.states.iter().all(|(own, _)| own != name)
            })
        {
            return Err(from.fault(format_args!(
                "no state has this name, and any state is {ANY_STATE:?}"
            )));
        }
        machine = machine.transition(read_transition(&reading.parameters, &value)?);
    }
    Ok(machine)
}

fn with_settings(
    mut motion: Motion,
    object: &Object<'_>,
    skeleton: &Skeleton,
) -> Result<Motion, Error> {
    const REPEATS: [(&str, Repeat); 3] = [
        ("loop", Repeat::Loop),
        ("once", Repeat::Once),
        ("ping_pong", Repeat::PingPong),
    ];
    if let Some(speed) = object.optional("speed", Value::number)? {
        motion = motion.speed(speed);
    }
    if let Some(parameter) = object.optional("speed_from", Value::name)? {
        motion = motion.speed_from(parameter);
    }
    if let Some(repeat) =
        object.optional("repeat", |value| value.choice("repeat mode", &REPEATS))?
    {
        motion = motion.repeat(repeat);
    }
    if let Some(range) = object.optional("range", Value::span)? {
        motion = motion.range(range);
    }
    if let Some(source) =
        object.optional("root_motion", |value| read_root_motion(value, skeleton))?
    {
        motion = motion.root_motion(source);
    }
    for foot in object.or_default("sync_feet", |list| list.list_of_up_to(MOST_FEET))? {
        motion = motion.sync_feet([skeleton.node_of(&foot)?]);
    }
    for (name, times) in object.or_default("events", Value::named)? {
        for time in times.one_or_more()? {
            motion = motion.event(time.number()?, name);
        }
    }
    for (name, times) in object.or_default("sync_markers", Value::named)? {
        for time in times.one_or_more()? {
            motion = motion.sync_marker(time.number()?, name);
        }
        if motion.markers.len() > MOST_MARKERS {
            return Err(times.fault(format_args!(
                "the clip has more than {MOST_MARKERS} sync markers, which is the limit"
            )));
        }
    }
    for (name, value) in object.or_default("windows", Value::named)? {
        let is_several =
            matches!(value.json, Json::List(items) if matches!(items[..], [Json::List(_), ..]));
        for span in if is_several {
            value.list()?
        } else {
            vec![value]
        } {
            motion = motion.window(span.span()?, name);
        }
    }
    Ok(motion)
}

pub(super) fn read_root_motion(
    value: &Value<'_>,
    skeleton: &Skeleton,
) -> Result<RootMotionSource, Error> {
    if !matches!(value.json, Json::Object(_)) {
        return Ok(RootMotionSource::new(skeleton.node_of(value)?));
    }
    let object = value.object(keys::ROOT_MOTION)?;
    let mut source = RootMotionSource::new(skeleton.node_of(&object.required("node")?)?);
    if let Some(axes) = object.optional("axes", Value::list)? {
        let mut taken = [false; 3];
        for axis in axes {
            taken[axis.choice("axis", &[("x", 0), ("y", 1), ("z", 2)])?] = true;
        }
        source = source.axes(taken);
    }
    if object.or_default("turning", Value::flag)? {
        source = source.turning();
    }
    if object.or_default("unblended", Value::flag)? {
        source = source.unblended();
    }
    Ok(source)
}
