//! What a motion in a file plays: a clip, a blend space, a choice, a machine, another file or nothing.

use glam::Vec2;

use super::reading::{Reading, Way, both, refuse, required};
use super::settings::{read_reference, with_settings};
use super::transition::{ANY_STATE, read_transition};
use crate::animator::describe::{Machine, Motion};
use crate::documents::{Located, MotionEntry, MotionSettings, Named, Place, Scope};
use crate::error::{Error, Origin, find_name};

/// Includes could otherwise nest motions more deeply than a file can, and overflow the stack.
const DEEPEST: usize = 128;

pub(super) fn read_motion<'a>(
    reading: &mut Reading<'a>,
    scope: &Scope<'a>,
    entry: &'a MotionEntry,
    origin: Origin,
) -> Result<Motion, Error> {
    MotionReader {
        reading,
        scope,
        depth: 0,
    }
    .read(entry, origin, None)
}

struct MotionReader<'r, 'a> {
    reading: &'r mut Reading<'a>,
    scope: &'r Scope<'a>,
    depth: usize,
}

impl<'a> MotionReader<'_, 'a> {
    /// `outer_key` is the one of its keys that the motion around it reads, if any.
    fn read(
        &mut self,
        entry: &'a MotionEntry,
        origin: Origin,
        outer_key: Option<&str>,
    ) -> Result<Motion, Error> {
        self.reading.motions.add(1, "motions", &origin)?;
        if self.depth == DEEPEST {
            return Err(origin.fault(format_args!("motions are nested more than {DEEPEST} deep")));
        }
        let own = match entry {
            MotionEntry::Nothing => {
                return Ok(Motion {
                    origin,
                    ..Motion::none()
                });
            }
            MotionEntry::Clip(name) => {
                let motion = Motion::from(self.reading.clip(self.scope, name, &origin)?);
                return Ok(Motion { origin, ..motion });
            }
            MotionEntry::Full(own) => own,
        };
        refuse(
            own.at.is_some() && outer_key != Some("at"),
            &origin,
            "at",
            r#"the motions of a "blend_1d" or a "blend_2d""#,
        )?;
        refuse(
            own.chance.is_some() && outer_key != Some("chance"),
            &origin,
            "chance",
            r#"the motions of a "random""#,
        )?;
        check_kind(own, &origin)?;
        self.depth += 1;
        let mut motion = self.read_source(own, &origin)?;
        self.depth -= 1;
        if own.include.is_none() {
            motion.origin = origin.clone();
        }
        with_settings(self.reading, motion, own, &origin)
    }

    fn read_source(&mut self, own: &'a MotionSettings, origin: &Origin) -> Result<Motion, Error> {
        if let Some(name) = &own.clip {
            self.read_clip(name, own, origin)
        } else if let Some(states) = &own.states {
            self.read_machine(states, own, origin).map(Motion::from)
        } else if let Some(name) = &own.include {
            self.read_included(name, own, origin)
        } else if let Some(entries) = &own.gaits {
            self.read_each(entries, origin.key("gaits"), None)
                .map(Motion::gaits)
        } else if let Some(entry) = &own.matching {
            Ok(Motion::matching(entry.tag.as_deref()))
        } else if let Some(entries) = &own.random {
            let chances = entries
                .iter()
                .map(|entry| settings_of(entry).and_then(|own| own.chance).unwrap_or(1.0));
            Ok(Motion::random(chances.zip(self.read_each(
                entries,
                origin.key("random"),
                Some("chance"),
            )?)))
        } else {
            self.read_steered(own, origin)
        }
    }

    fn read_clip(
        &mut self,
        name: &'a str,
        own: &'a MotionSettings,
        origin: &Origin,
    ) -> Result<Motion, Error> {
        let clip = self.reading.clip(self.scope, name, &origin.key("clip"))?;
        let reference = own.difference_from.as_ref();
        let reference = reference.map(|entry| {
            read_reference(
                self.reading,
                self.scope,
                clip,
                entry,
                &origin.key("difference_from"),
            )
        });
        Ok(Motion {
            difference_from: reference.transpose()?,
            ..clip.into()
        })
    }

    /// One whose `motions` parameters blend, or choose among.
    fn read_steered(&mut self, own: &'a MotionSettings, origin: &Origin) -> Result<Motion, Error> {
        let entries = required(&own.motions, "motions", origin)?;
        let list = origin.key("motions");
        let is_placed = own.blend_1d.is_some() || own.blend_2d.is_some();
        let motions = self.read_each(entries, list.clone(), is_placed.then_some("at"))?;
        let mut blended =
            |name: &'a str, origin: Origin| self.reading.parameter(name, origin, Way::Blended);
        let places = entries.iter().enumerate().map(|(index, entry)| {
            let origin = list.index(index);
            match (
                settings_of(entry).and_then(|own| own.at.as_ref()),
                own.blend_1d.is_some(),
            ) {
                (Some(Place::Along(x)), true) => Ok(Vec2::X * *x),
                (Some(Place::Point(point)), false) => Ok(Vec2::from(*point)),
                (Some(_), true) => Err(origin
                    .key("at")
                    .fault("expected a number, and found a list")),
                (Some(_), false) => Err(origin
                    .key("at")
                    .fault("expected [x, y], and found a number")),
                (None, _) => Err(origin.fault(r#"it needs a place, as in {"at": …, "clip": …}"#)),
            }
        });
        let places: Vec<Vec2> = places.filter(|_| is_placed).collect::<Result<_, _>>()?;
        Ok(if let Some(name) = &own.blend_1d {
            Motion::blend_1d(
                blended(name, origin.key("blend_1d")),
                places.iter().map(|place| place.x).zip(motions),
            )
        } else if let Some(names) = &own.blend_2d {
            let names =
                [0, 1].map(|axis| blended(&names[axis], origin.key("blend_2d").index(axis)));
            Motion::blend_2d(names, places.into_iter().zip(motions))
        } else if let Some(name) = &own.blend_by_speed {
            Motion::blend_by_speed(blended(name, origin.key("blend_by_speed")), motions)
        } else {
            Motion::select(required(&own.select, "select", origin)?, motions)
        })
    }

    fn read_each(
        &mut self,
        entries: &'a [MotionEntry],
        list: Origin,
        outer_key: Option<&str>,
    ) -> Result<Vec<Motion>, Error> {
        let entries = entries.iter().enumerate();
        entries
            .map(|(index, entry)| self.read(entry, list.index(index), outer_key))
            .collect()
    }

    fn read_machine(
        &mut self,
        states: &'a Named<MotionEntry>,
        own: &'a MotionSettings,
        origin: &Origin,
    ) -> Result<Machine, Error> {
        let mut states = states.sorted(&origin.key("states"));
        // Tools may put an object's keys in any order, so the first cannot be the start.
        if states.len() > 1 || own.start.is_some() {
            let start = required(&own.start, "start", origin)?;
            let index = find_name("state", start, states.iter().map(|&(name, ..)| name));
            states[..=index.map_err(origin.at("start"))?].rotate_right(1);
        }
        let mut machine = Machine::new();
        for (name, entry, origin) in states {
            if name == ANY_STATE {
                return Err(origin.fault(format_args!(
                    "{ANY_STATE:?} stands for any state, and cannot name one"
                )));
            }
            machine = machine.state(name, self.read(entry, origin, None)?);
        }
        for (index, entry) in own.transitions.iter().flatten().enumerate() {
            let transition = read_transition(
                self.reading,
                &machine,
                entry,
                origin.key("transitions").index(index),
            )?;
            machine = machine.transition(transition);
        }
        Ok(machine)
    }

    /// What the including file has already goes before what this one brings.
    fn read_included(
        &mut self,
        name: &str,
        own: &'a MotionSettings,
        origin: &Origin,
    ) -> Result<Motion, Error> {
        let mut included = self.scope.included_by(name, own, origin)?;
        let file = &mut self.reading.file;
        for (name, parameter) in included.parameters {
            file.parameters.entry(name).or_insert(parameter);
        }
        for (name, action) in included.actions {
            file.actions.entry(name).or_insert(action);
        }
        file.root_motion = file.root_motion.take().or(included.root_motion);
        let Located {
            entry,
            origin,
            scope,
        } = included.layers.remove(0);
        MotionReader {
            reading: self.reading,
            scope: &scope,
            depth: self.depth,
        }
        .read(&entry.motion, origin.key("motion"), None)
    }
}

fn settings_of(entry: &MotionEntry) -> Option<&MotionSettings> {
    match entry {
        MotionEntry::Full(own) => Some(own),
        _ => None,
    }
}

/// A motion is of one kind, and has no key of another.
fn check_kind(own: &MotionSettings, origin: &Origin) -> Result<(), Error> {
    let kinds = [
        ("clip", own.clip.is_some()),
        ("blend_1d", own.blend_1d.is_some()),
        ("blend_2d", own.blend_2d.is_some()),
        ("blend_by_speed", own.blend_by_speed.is_some()),
        ("gaits", own.gaits.is_some()),
        ("matching", own.matching.is_some()),
        ("random", own.random.is_some()),
        ("select", own.select.is_some()),
        ("states", own.states.is_some()),
        ("include", own.include.is_some()),
    ];
    let mut present = kinds
        .iter()
        .filter_map(|&(kind, is_there)| is_there.then_some(kind));
    let kind = match (present.next(), present.next()) {
        (Some(only), None) => only,
        (Some(first), Some(second)) => return Err(both(first, second, origin)),
        _ => {
            return Err(origin.fault(format_args!(
                "it needs one of {:?}",
                kinds.map(|(kind, _)| kind)
            )));
        }
    };
    let has_motions = kind.starts_with("blend") || kind == "select";
    refuse(
        own.difference_from.is_some() && kind != "clip",
        origin,
        "difference_from",
        "a clip",
    )?;
    refuse(
        own.motions.is_some() && !has_motions,
        origin,
        "motions",
        r#"a blend space or a "select""#,
    )?;
    refuse(
        own.start.is_some() && kind != "states",
        origin,
        "start",
        "a machine",
    )?;
    refuse(
        own.transitions.is_some() && kind != "states",
        origin,
        "transitions",
        "a machine",
    )?;
    refuse(
        !own.positions.entries.is_empty() && kind != "states",
        origin,
        "positions",
        "a machine",
    )?;
    refuse(
        !own.clips.entries.is_empty() && kind != "include",
        origin,
        "clips",
        r#"an "include""#,
    )
}
