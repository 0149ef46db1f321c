//! Checking one clip of a state, and the times that are given in its seconds.

use std::ops::Range;

use glam::DVec3;

use crate::animator::describe::description::Description;
use crate::animator::describe::motion::{Moment, Motion, Reference, Source};
use crate::animator::graph::clip_node::ClipNode;
use crate::animator::graph::{CurveId, EventValue};
use crate::clip::Clip;
use crate::clip::root_path::{RootExtractor, RootPath};
use crate::error::{Error, require};
use crate::pose::Pose;
use crate::retarget::Mirror;

/// A time this little past a clip's end, as a share of its length, is a rounded form of the end.
const END_TOLERANCE: f32 = 1e-3;
/// The shortest window, in seconds.
const SHORTEST_WINDOW: f32 = 1e-4;

/// A clip on its way into a state. Its moments are shares of the part that is played, which become
/// phases once the state's clips are in step.
pub(super) struct Draft {
    pub node: ClipNode,
    /// In rising order.
    pub markers: Vec<Named<f64>>,
    pub events: Vec<Named<f64>>,
    /// Those of the first events.
    pub values: Vec<Option<EventValue>>,
    pub curve_names: Vec<String>,
    pub windows: Vec<Named<Range<f64>>>,
    /// In model units a second; none if it has neither root motion nor feet to tell.
    pub ground_velocity: Option<DVec3>,
    pub has_feet: bool,
    /// What the clip itself says.
    pub loops: Option<bool>,
}

#[derive(Clone)]
pub(super) struct Named<T> {
    pub at: T,
    pub name: String,
}

/// What a clip gets from the state and the blend spaces around it.
#[derive(Clone)]
pub(super) struct Inherited {
    pub speed: f32,
    /// Each with the name of its markers.
    pub feet: Vec<(usize, String)>,
    pub adds_in_model_space: bool,
    pub extractor: Option<RootExtractor>,
}

/// `motion` is a clip or a clip's name.
pub(super) fn draft(
    description: &Description,
    place: &str,
    motion: &Motion,
    inherited: &Inherited,
) -> Result<Draft, Error> {
    let written = match &motion.source {
        Source::Named(name) => description.model.clip(name)?,
        Source::Clip(clip) => clip,
        _ => {
            return Err(Error::invalid(
                place,
                "a blend space holds only clips and other blend spaces",
            ));
        }
    };
    description
        .replacement(written)
        .check_rig(description.skeleton(), place)?;
    let clip = &as_played(description, motion, written, inherited)?;
    let part = Part::new(place, written, motion.range.clone(), inherited.speed < 0.0)
        .map_err(motion.origin.at("range"))?;

    // Times are written for one clip, and keep their shares of another that stands in for it.
    let (start, length) = if clip.duration() == written.duration() {
        (part.start, part.length)
    } else if written.duration() == 0.0 {
        (0.0, clip.duration().into())
    } else {
        let stretch = f64::from(clip.duration()) / f64::from(written.duration());
        (part.start * stretch, part.length * stretch)
    };
    let (in_place, path) = match inherited.extractor.filter(|_| !clip.is_additive()) {
        Some(extractor) => extractor.extract(clip)?,
        None => (clip.clone(), RootPath::default()),
    };
    let mut curves = Vec::from_iter(
        clip.curves()
            .map(|(name, curve)| (CurveId::of(name), curve.clone())),
    );
    curves.sort_by_key(|&(id, _)| id);
    let node = ClipNode {
        curves,
        clip: in_place,
        start,
        length,
        loops: 1,
        seconds: (length / f64::from(inherited.speed)).abs(),
        timing_weight: 1.0,
        stride: 0.0,
        sync_points: vec![0.0, 1.0],
        events: Vec::new(),
        windows: Vec::new(),
        travels: path.leads_away(),
        path,
    };

    let mut markers = part
        .moments(&motion.markers)
        .map_err(motion.origin.at("sync_markers"))?;
    if markers.is_empty() {
        markers = footfalls(clip, &node, &inherited.feet);
    }
    markers.iter_mut().for_each(|marker| marker.at %= 1.0);
    markers.sort_by(|a, b| a.at.total_cmp(&b.at));
    let windows = motion
        .windows
        .iter()
        .map(|span| part.window(&span.seconds, &span.name));
    let mut events = part
        .moments(&motion.events)
        .map_err(motion.origin.at("events"))?;
    let mut windows: Vec<_> = windows
        .collect::<Result<_, _>>()
        .map_err(motion.origin.at("windows"))?;
    add_own_cues(clip, &node, &mut events, &mut windows);
    let is_finite = |value: &EventValue| value.number().is_none_or(f32::is_finite);
    let values = Vec::from_iter(motion.events.iter().map(|event| event.value.clone()));
    require!(
        values.iter().flatten().all(is_finite),
        place,
        "an event's value is not finite"
    );
    Ok(Draft {
        values,
        curve_names: clip.curves().map(|(name, _)| name.to_owned()).collect(),
        markers,
        events,
        windows,
        loops: clip.is_looping(),
        ground_velocity: ground_velocity(clip, &node, inherited),
        has_feet: !inherited.feet.is_empty(),
        node,
    })
}

/// The clip that stands for `written`, as the motion and its layer change it.
fn as_played(
    description: &Description,
    motion: &Motion,
    written: &Clip,
    inherited: &Inherited,
) -> Result<Clip, Error> {
    let mut clip = description.replacement(written).clone();
    let mirror = motion
        .is_mirrored
        .then(|| description.mirror())
        .transpose()?;
    if let Some(mirror) = mirror {
        clip = mirror.reflect_clip(&clip)?;
    }
    if let Some(reference) = motion
        .difference_from
        .as_ref()
        .filter(|_| !clip.is_additive())
    {
        clip = difference(&clip, reference, mirror)?;
    }
    if inherited.adds_in_model_space && clip.is_additive() {
        clip = clip.in_model_space()?;
    }
    // Times are written for one clip, and keep their shares of another that stands in for it.
    let stretch = Some(clip.duration() / written.duration()).filter(|stretch| stretch.is_finite());
    for (name, keys) in &motion.curves {
        let keys = keys
            .iter()
            .map(|&(time, value)| (time * stretch.unwrap_or(1.0), value));
        clip = clip
            .with_curve(name, keys)
            .map_err(motion.origin.at("curves"))?;
    }
    Ok(clip)
}

/// Adds the clip's own events and windows that lie in what is played, unless the motion has that name.
fn add_own_cues(
    clip: &Clip,
    node: &ClipNode,
    events: &mut Vec<Named<f64>>,
    windows: &mut Vec<Named<Range<f64>>>,
) {
    let part = Part {
        place: "",
        clip,
        start: node.start,
        length: node.length,
    };
    let own = clip
        .events()
        .filter(|(_, name)| events.iter().all(|event| event.name != *name));
    let own = own.filter_map(|(time, name)| {
        Some(Named {
            at: part.share_at(time, name).ok()?,
            name: name.to_owned(),
        })
    });
    events.extend(Vec::from_iter(own));
    let [first, last] = [
        node.start.min(node.start + node.length),
        node.start.max(node.start + node.length),
    ]
    .map(|time| time as f32);
    let own = clip
        .windows()
        .filter(|(_, name)| windows.iter().all(|window| window.name != *name));
    let own = own.map(|(seconds, name)| (seconds.start.max(first)..seconds.end.min(last), name));
    let own = own
        .filter(|(seconds, _)| !seconds.is_empty())
        .filter_map(|(seconds, name)| part.window(&seconds, name).ok());
    windows.extend(Vec::from_iter(own));
}

fn difference(clip: &Clip, reference: &Reference, mirror: Option<&Mirror>) -> Result<Clip, Error> {
    match reference {
        Reference::Pose(pose) => {
            let mut pose = pose.clone();
            mirror.inspect(|mirror| mirror.reflect_pose(&mut pose));
            clip.additive(&pose)
        }
        Reference::Own(time) => {
            let mut pose = Pose::new(clip.skeleton());
            clip.sample(*time, &mut pose);
            clip.additive(&pose)
        }
    }
}

/// The part of a clip that is played.
struct Part<'a> {
    place: &'a str,
    clip: &'a Clip,
    start: f64,
    /// Negative if it is played backwards.
    length: f64,
}

impl<'a> Part<'a> {
    fn new(
        place: &'a str,
        clip: &'a Clip,
        range: Option<Range<f32>>,
        backwards: bool,
    ) -> Result<Self, Error> {
        let duration = clip.duration();
        let range = range.unwrap_or(0.0..duration);
        let inside = 0.0 <= range.start
            && range.start <= range.end
            && range.end <= duration * (1.0 + END_TOLERANCE);
        require!(
            inside,
            place,
            "the range {range:?} is not within the {duration} seconds of clip {:?}",
            clip.name()
        );
        let mut ends = [range.start, range.end].map(|time| f64::from(time.min(duration)));
        if backwards {
            ends.reverse();
        }
        Ok(Self {
            place,
            clip,
            start: ends[0],
            length: ends[1] - ends[0],
        })
    }

    fn share_at(&self, seconds: f32, name: &str) -> Result<f64, Error> {
        let offset = f64::from(seconds) - self.start;
        let share = if offset == 0.0 {
            0.0
        } else {
            offset / self.length
        };
        require!(
            (share - 0.5).abs() <= 0.5 + f64::from(END_TOLERANCE),
            self.place,
            "{name:?} at {seconds} seconds is outside what is played of clip {:?}, which is {} to {}",
            self.clip.name(),
            self.start.min(self.start + self.length) as f32,
            self.start.max(self.start + self.length) as f32
        );
        Ok(share.clamp(0.0, 1.0))
    }

    fn moments(&self, moments: &[Moment]) -> Result<Vec<Named<f64>>, Error> {
        let named = |Moment { seconds, name, .. }: &Moment| {
            Ok(Named {
                at: self.share_at(*seconds, name)?,
                name: name.clone(),
            })
        };
        moments.iter().map(named).collect()
    }

    fn window(&self, seconds: &Range<f32>, name: &str) -> Result<Named<Range<f64>>, Error> {
        let start = self.share_at(seconds.start, name)?;
        let end = self.share_at(seconds.end, name)?;
        let length = ((end - start) * self.length) as f32;
        require!(
            length >= SHORTEST_WINDOW,
            self.place,
            "the window {name:?} at {seconds:?} seconds is empty"
        );
        Ok(Named {
            at: start.min(end)..start.max(end),
            name: name.to_owned(),
        })
    }
}

fn footfalls(clip: &Clip, node: &ClipNode, feet: &[(usize, String)]) -> Vec<Named<f64>> {
    let mut markers = Vec::new();
    for (foot, name) in feet {
        let steps = clip
            .foot_contacts(*foot)
            .into_iter()
            .filter(|contact| *contact != (0.0..clip.duration()));
        // Played backwards, a foot touches down where it used to lift.
        let times = steps.map(|contact| {
            if node.length < 0.0 {
                contact.end % clip.duration()
            } else {
                contact.start
            }
        });
        let shares = times.map(|time| (f64::from(time) - node.start) / node.length);
        markers.extend(
            shares
                .filter(|share| (0.0..=1.0).contains(share))
                .map(|at| Named {
                    at,
                    name: name.to_owned(),
                }),
        );
    }
    markers
}

/// Root motion is exact, but the hips of a clip that is in place also travel a little.
fn ground_velocity(clip: &Clip, node: &ClipNode, inherited: &Inherited) -> Option<DVec3> {
    let by_root =
        inherited
            .extractor
            .map(|_| match node.travel(0.0, 1.0).translation.with_y(0.0) {
                DVec3::ZERO => DVec3::ZERO,
                way => way / node.seconds,
            });
    if inherited.feet.is_empty() {
        return by_root;
    }
    let feet = Vec::from_iter(inherited.feet.iter().map(|&(foot, _)| foot));
    let by_feet = (clip.ground_velocity(&feet) * inherited.speed).as_dvec3();
    Some(
        by_root
            .filter(|velocity| velocity.length() > 0.5 * by_feet.length())
            .unwrap_or(by_feet),
    )
}
