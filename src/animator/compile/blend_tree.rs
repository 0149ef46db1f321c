//! Checking one state's or one action's motion, down through its blend spaces.

use glam::{DVec3, Vec2};

use super::clip::{Draft, Inherited, draft};
use super::event_groups::group_events;
use super::fingerprint::fingerprint_of_state;
use super::locomotion::draft_locomotion;
use super::settings::check_settings;
use super::sync::in_each_loop;
use super::{gaits, sync};
use crate::animator::describe::description::Description;
use crate::animator::describe::motion::{Motion, Source};
use crate::animator::graph::blend_space::{BlendSpace, Child};
use crate::animator::graph::clip_node::{ClipNode, EventMark, Window};
use crate::animator::graph::name::Name;
use crate::animator::graph::parameter::{Kind, NUMBERS, find_parameter};
use crate::animator::graph::state::{Content, FOOTFALLS, RootSettings, State};
use crate::animator::graph::{EventValue, Repeat};
use crate::clip::root_path::RootExtractor;
use crate::error::{Error, require};

/// Machines and blend spaces are walked by recursion, which must not overflow the stack.
pub(super) const MOST_NESTING: u32 = 128;

/// Clips that loop within a cycle have their events and windows once for each loop.
const MOST_REPEATS: usize = 1 << 16;

pub(super) const STATE_SETTINGS: [&str; 4] = ["speed_from", "time_from", "repeat", "root_motion"];
pub(super) const SPACE_SETTINGS: [&str; 2] = ["speed", "sync_feet"];
const CLIP_SETTINGS: [&str; 7] = [
    "curve",
    "speed",
    "sync_feet",
    "range",
    "event",
    "window",
    "sync_marker",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    State(Content),
    /// Without a layer of its own, it is additive if its clips are.
    Action(Option<Content>),
}

impl Role {
    /// What an error calls a state or an action.
    pub fn place(self, name: &str) -> String {
        format!(
            "{} {name:?}",
            if self.is_action() { "action" } else { "state" }
        )
    }

    fn is_action(self) -> bool {
        matches!(self, Self::Action(_))
    }

    fn content(self) -> Option<Content> {
        match self {
            Self::State(content) => Some(content),
            Self::Action(content) => content,
        }
    }
}

/// `motion` is no choice.
pub(super) fn compile_state(
    description: &Description,
    name: &str,
    motion: &Motion,
    role: Role,
) -> Result<State, Error> {
    let state = checked_state(description, name, motion, role)
        .map_err(|error| motion.origin.locate(error))?;
    Ok(State {
        fingerprint: fingerprint_of_state(description, name, motion)?,
        ..state
    })
}

fn checked_state(
    description: &Description,
    name: &str,
    motion: &Motion,
    role: Role,
) -> Result<State, Error> {
    let place = &role.place(name);
    require!(motion.speed.is_finite(), place, "its speed is not finite");
    match &motion.source {
        Source::Nothing | Source::Machine(_) | Source::Gaits(_) | Source::Matching(_)
            if role.is_action() =>
        {
            return Err(Error::invalid(
                place,
                "an action is a clip or a blend space, or a choice of those",
            ));
        }
        Source::Nothing => {
            check_settings(place, motion, "an empty state", &[])?;
            return Ok(State::empty(name));
        }
        Source::Gaits(_) => check_settings(place, motion, "gaits", &[])?,
        Source::Matching(_) => check_settings(place, motion, "matching", &[])?,
        Source::Space { .. } => check_settings(
            place,
            motion,
            "a blend space",
            &[&SPACE_SETTINGS, &STATE_SETTINGS],
        )?,
        _ => check_settings(place, motion, "a clip", &[&CLIP_SETTINGS, &STATE_SETTINGS])?,
    }
    let source = motion
        .root_motion
        .as_ref()
        .or(description.root_motion.as_ref())
        .filter(|_| !matches!(motion.source, Source::Gaits(_) | Source::Matching(_)));
    let extractor = match source {
        Some(source) => Some(RootExtractor {
            node: description.names.node(&source.node, "the root motion")?,
            axes: source.axes,
            turning: source.turning,
        }),
        None => None,
    };
    let mut tree = Tree {
        description,
        place,
        drafts: Vec::new(),
        spaces: Vec::new(),
    };
    let inherited = Inherited {
        speed: 1.0,
        feet: Vec::new(),
        adds_in_model_space: role.content() == Some(Content::ModelSpaceDifferences),
        extractor,
    };
    let (root, locomotion) = match draft_locomotion(description, place, motion)? {
        Some((locomotion, drafts)) => {
            tree.drafts = drafts;
            let idle = Child::Clip(tree.drafts.len() as u32 - 1);
            (idle, Some(Box::new(locomotion)))
        }
        None => (tree.add(motion, inherited, 0)?, None),
    };
    let Tree {
        mut drafts,
        mut spaces,
        ..
    } = tree;
    require!(
        drafts.len() < u16::MAX.into(),
        place,
        "it has too many clips"
    );
    let content = check_content(place, &drafts, role)?;
    let is_additive = content.is_additive();
    let time_parameter = find_time_parameter(description, place, motion, role)?;
    require!(
        !is_additive || motion.root_motion.is_none(),
        place,
        "`root_motion` does not apply to an additive clip"
    );

    let is_one_shot = locomotion.is_none() && drafts.iter().all(|draft| draft.loops == Some(false));
    let repeat = motion.repeat.unwrap_or(
        if role.is_action() || is_one_shot || time_parameter.is_some() {
            Repeat::Once
        } else {
            Repeat::Loop
        },
    );
    if drafts.len() > 1 && repeat == Repeat::Loop && locomotion.is_none() {
        sync::even_out_cycles(place, &mut drafts)?;
        if drafts.iter().any(|draft| draft.has_feet) {
            gaits::fit_to_standing(place, &mut drafts)?;
            gaits::time_by_speed(&mut drafts);
        }
        gaits::time_by_direction(&mut spaces, &mut drafts);
        sync::align(place, &mut drafts)?;
    }
    let windows = distinct(
        drafts
            .iter()
            .flat_map(|draft| &draft.windows)
            .map(|window| &window.name),
    );
    let footfalls = Vec::from_iter(locomotion.iter().flat_map(|_| FOOTFALLS.map(str::to_owned)));
    let events = distinct(
        drafts
            .iter()
            .flat_map(|draft| &draft.events)
            .map(|event| &event.name)
            .chain(&footfalls),
    );
    require!(
        windows.len() <= u32::BITS as usize,
        place,
        "it has windows of more than {} names",
        u32::BITS
    );
    require!(
        windows.len() + events.len() <= u16::MAX.into(),
        place,
        "it has events of too many names"
    );
    let repeats = |draft: &Draft| {
        (draft.events.len() + draft.windows.len()) * usize::from(draft.node.loops - 1)
    };
    require!(
        drafts.iter().map(repeats).sum::<usize>() <= MOST_REPEATS,
        place,
        "to keep in step, its clips would repeat over {MOST_REPEATS} events and windows in a cycle"
    );
    let speed_parameter = motion
        .speed_parameter
        .as_ref()
        .map(|name| find_parameter(&description.parameters, name, NUMBERS));
    let root_motion = extractor.zip(source).filter(|_| !is_additive);
    let markers = sync::state_markers(&drafts);
    let has_inner_loops = drafts.iter().any(|draft| draft.node.loops > 1);
    let curves = distinct(drafts.iter().flat_map(|draft| &draft.curve_names));
    let mut values = Vec::new();
    let mut clips: Box<[ClipNode]> = drafts
        .into_iter()
        .map(|draft| finish(draft, &windows, &events, &mut values))
        .collect();
    require!(
        windows.len() + events.len() + values.len() <= u16::MAX.into(),
        place,
        "too many of its events have values"
    );
    Ok(State {
        name: Name::new(name),
        root: Some(root),
        spaces,
        repeat,
        // Adding 0 turns a negative zero, which would count as backwards, into a plain one.
        speed: if time_parameter.is_some() {
            0.0
        } else {
            motion.speed + 0.0
        },
        time_parameter,
        choice: None,
        locomotion,
        variant: 0,
        values,
        curves,
        speed_parameter: speed_parameter
            .transpose()
            .map_err(motion.origin.at("speed_from"))?,
        window_count: windows.len(),
        names: windows
            .iter()
            .chain(&events)
            .map(|name| Name::new(name))
            .collect(),
        markers,
        root_motion: root_motion.map(|(RootExtractor { node, axes, .. }, source)| RootSettings {
            node,
            axes,
            unblended: source.unblended,
        }),
        has_inner_loops,
        content,
        fingerprint: 0,
        event_groups: group_events(&mut clips, repeat == Repeat::Loop),
        clips,
    })
}

fn find_time_parameter(
    description: &Description,
    place: &str,
    motion: &Motion,
    role: Role,
) -> Result<Option<usize>, Error> {
    let Some(name) = &motion.time_parameter else {
        return Ok(None);
    };
    require!(
        !role.is_action(),
        place,
        "`time_from` does not apply to an action, which would never end"
    );
    require!(
        motion.speed == 1.0 && motion.speed_parameter.is_none() && motion.repeat.is_none(),
        place,
        "its time comes from a parameter, so it can have no speed and no `repeat`"
    );
    let found = find_parameter(&description.parameters, name, &[Kind::Float]);
    found.map(Some).map_err(motion.origin.at("time_from"))
}

struct Tree<'a> {
    description: &'a Description,
    place: &'a str,
    drafts: Vec<Draft>,
    spaces: Vec<BlendSpace>,
}

impl Tree<'_> {
    fn add(
        &mut self,
        motion: &Motion,
        mut inherited: Inherited,
        depth: u32,
    ) -> Result<Child, Error> {
        let place = self.place;
        require!(
            depth < MOST_NESTING,
            place,
            "its blend spaces nest more than {MOST_NESTING} deep"
        );
        if !motion.feet.is_empty() {
            let feet = motion.feet.iter().map(|foot| {
                let node = self.description.names.node(foot, "sync_feet")?;
                Ok((
                    node,
                    foot.name()
                        .unwrap_or(self.description.skeleton().name(node))
                        .to_owned(),
                ))
            });
            inherited.feet = feet.collect::<Result<_, Error>>()?;
        }
        let Source::Space {
            parameters,
            motions,
            places,
        } = &motion.source
        else {
            self.drafts
                .push(draft(self.description, place, motion, &inherited)?);
            return Ok(Child::Clip(self.drafts.len() as u32 - 1));
        };
        let parameters = parameters
            .iter()
            .map(|name| find_parameter(&self.description.parameters, name, NUMBERS));
        let parameters = parameters.collect::<Result<_, _>>()?;
        let mut children = Vec::new();
        for inner in motions {
            let child = self.add_inner(inner, &inherited, depth + 1);
            children.push(child.map_err(|error| inner.origin.locate(error))?);
        }
        let places = match places {
            Some(places) => places.clone(),
            None => children
                .iter()
                .map(|&child| self.place_by_speed(child))
                .collect::<Result<_, _>>()?,
        };
        let by_speed = matches!(motion.source, Source::Space { places: None, .. });
        if by_speed
            && let Some(index) =
                (1..places.len()).find(|&index| places[..index].contains(&places[index]))
        {
            let clip = self.drafts[self.drafts.len() - places.len() + index]
                .node
                .clip
                .name();
            let reason = format!(
                "clip {clip:?} has the same ground speed as another, {}; clips that are in place need `sync_feet`",
                places[index].x
            );
            return Err(Error::invalid(place, reason));
        }
        let top_speed = places
            .iter()
            .map(|place| f64::from(place.x))
            .fold(0.0, f64::max);
        let mut space = BlendSpace::new(parameters, places, children)
            .map_err(|reason| Error::invalid(place, reason))?;
        space.top_speed = Some(top_speed).filter(|&speed| by_speed && speed > 0.0);
        self.spaces.push(space);
        Ok(Child::Space(self.spaces.len() as u32 - 1))
    }

    fn add_inner(
        &mut self,
        motion: &Motion,
        outer: &Inherited,
        depth: u32,
    ) -> Result<Child, Error> {
        let place = self.place;
        match motion.source {
            Source::Space { .. } => check_settings(
                place,
                motion,
                "a blend space in another",
                &[&SPACE_SETTINGS],
            )?,
            _ => check_settings(place, motion, "a clip in a blend space", &[&CLIP_SETTINGS])?,
        }
        let speed = outer.speed * motion.speed;
        require!(
            speed.is_normal(),
            place,
            "the speed of a clip in a blend space is 0 or not finite"
        );
        self.add(
            motion,
            Inherited {
                speed,
                ..outer.clone()
            },
            depth,
        )
    }

    fn place_by_speed(&self, child: Child) -> Result<Vec2, Error> {
        let Child::Clip(clip) = child else {
            return Err(Error::invalid(
                self.place,
                "`blend_by_speed` holds only clips",
            ));
        };
        let speed = self.drafts[clip as usize]
            .ground_velocity
            .map(DVec3::length);
        let unknown = || {
            Error::invalid(
                self.place,
                "`blend_by_speed` needs root motion or `sync_feet` to find the speeds",
            )
        };
        Ok(Vec2::X * speed.ok_or_else(unknown)? as f32)
    }
}

fn check_content(place: &str, drafts: &[Draft], role: Role) -> Result<Content, Error> {
    let (content, owner) = match role.content() {
        Some(content) => (content, "the layer"),
        None if drafts[0].node.clip.is_additive() => (Content::Differences, "its first clip"),
        None => (Content::Poses, "its first clip"),
    };
    let additive = content.is_additive();
    for Draft {
        node: ClipNode { clip, .. },
        ..
    } in drafts
    {
        let name = clip.name();
        require!(
            clip.is_additive() || !additive,
            place,
            "{owner} is additive, and clip {name:?} is not; see `Clip::additive`, or in a file `difference_from`"
        );
        require!(
            additive || !clip.is_additive(),
            place,
            "clip {name:?} is additive, and {owner} is not"
        );
    }
    Ok(content)
}

/// In sorted order.
fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut names: Vec<String> = names.cloned().collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Gives a clip's events and windows their phases, and the indices of their names.
fn finish(
    draft: Draft,
    windows: &[String],
    events: &[String],
    values: &mut Vec<(u16, EventValue)>,
) -> ClipNode {
    let mut node = draft.node;
    let index = |names: &[String], name: &String| names.partition_point(|other| other < name);
    let mut given = draft.values.into_iter();
    for event in &draft.events {
        let name = (windows.len() + index(events, &event.name)) as u16;
        let label = given.next().flatten().map_or(name, |value| {
            values.push((name, value));
            (windows.len() + events.len() + values.len() - 1) as u16
        });
        for share in in_each_loop(event.at, node.loops) {
            node.events.push(EventMark {
                phase: node.phase_of(share),
                name,
                label,
                group: 0,
            });
        }
    }
    node.events.sort_by(|a, b| a.phase.total_cmp(&b.phase));
    for window in &draft.windows {
        let bit = index(windows, &window.name) as u8;
        for (from, to) in
            in_each_loop(window.at.start, node.loops).zip(in_each_loop(window.at.end, node.loops))
        {
            let start = node.phase_of(from);
            // One that holds the first sync marker runs round the end of the cycle.
            let length = 1.0 - (start - node.phase_of(to)).rem_euclid(1.0);
            node.windows.push(Window { start, length, bit });
        }
    }
    node
}
