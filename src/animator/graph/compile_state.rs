//! Checking one state's clips, events and sync markers.

use super::motion::Source;
use super::{Compiled, Motion, ParameterKind, Repeat};
use crate::animator::root_motion::Extractor;
use crate::animator::state::{Member, Space, State};
use crate::clip::Clip;
use crate::error::{Error, require};
use crate::model::Model;
use crate::skeleton::NodeRef;

/// A time this little past a clip's end, as a share of its length, is a rounded form of the end.
const END_TOLERANCE: f32 = 1e-3;

/// The most times that a clip goes round in one cycle of a blend space.
const MOST_LOOPS: u8 = 16;

/// A moment of a clip, as a share of the part that is played, and its name.
type Marker = (f64, String);

pub(super) struct StateCompiler<'a> {
    pub model: &'a Model,
    pub additive: bool,
    pub extractor: Option<&'a Extractor>,
}

impl StateCompiler<'_> {
    /// `motion` is not a machine.
    pub fn compile(
        &self,
        graph: &mut Compiled,
        name: String,
        motion: &Motion,
    ) -> Result<State, Error> {
        let place = &format!("state {name:?}");
        require!(motion.speed.is_finite(), place, "its speed is not finite");
        let (parts, space) = match &motion.source {
            Source::Nothing => {
                check_settings(place, motion, "an empty state", &[])?;
                (Vec::new(), None)
            }
            Source::Space(parameters, placed) => {
                check_settings(
                    place,
                    motion,
                    "a blend space",
                    &["speed", "repeat", "sync_feet"],
                )?;
                let parameters = parameters
                    .iter()
                    .map(|name| graph.parameter(name, ParameterKind::Float));
                let points = placed.iter().map(|&(point, _)| point).collect();
                let space = Space::new(parameters.collect::<Result<_, _>>()?, points)
                    .map_err(|reason| Error::invalid(place, reason))?;
                for (_, part) in placed {
                    check_settings(
                        place,
                        part,
                        "a clip in a blend space",
                        &["speed", "range", "event", "sync_marker"],
                    )?;
                    require!(
                        part.speed.is_normal(),
                        place,
                        "the speed of a clip in a blend space is 0 or not finite"
                    );
                }
                (placed.iter().map(|(_, part)| part).collect(), Some(space))
            }
            _ => {
                check_settings(
                    place,
                    motion,
                    "a clip",
                    &["speed", "repeat", "range", "event", "sync_marker"],
                )?;
                (vec![motion], None)
            }
        };

        let (mut members, mut markers) = (Vec::new(), Vec::new());
        for part in &parts {
            let (member, its_markers) = self.member(
                place,
                part,
                if space.is_some() { part.speed } else { 1.0 },
                &motion.feet,
            )?;
            members.push(member);
            markers.push(its_markers);
        }
        if members.len() > 1 && motion.repeat == Repeat::Loop {
            if !motion.feet.is_empty() {
                fit_gaits_to_standing(&mut members, &mut markers);
            }
            align(place, &mut members, &markers)?;
        }
        for (member, part) in members.iter_mut().zip(parts) {
            for (share, name) in moments(place, member, &part.events)? {
                for share in in_each_loop(share, member.loops) {
                    member
                        .marks
                        .push((member.phase_of(share), graph.event_names.len() as u32));
                }
                graph.event_names.push(name);
            }
            member.marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        Ok(State {
            space,
            repeat: motion.repeat,
            speed: motion.speed,
            ..State::new(name, members)
        })
    }

    fn member(
        &self,
        place: &str,
        motion: &Motion,
        speed: f32,
        feet: &[NodeRef],
    ) -> Result<(Member, Vec<Marker>), Error> {
        let clip = match &motion.source {
            Source::Named(name) => self.model.clip(name)?,
            Source::Clip(clip) => clip,
            _ => return Err(Error::invalid(place, "a blend space holds only clips")),
        };
        let name = clip.name();
        require!(
            clip.skeleton().fits(self.model.skeleton()),
            place,
            "clip {name:?} is for another skeleton"
        );
        require!(
            clip.is_additive() || !self.additive,
            place,
            "the layer is additive, and clip {name:?} is not; see `Clip::additive`"
        );
        require!(
            self.additive || !clip.is_additive(),
            place,
            "clip {name:?} is additive, and the layer is not"
        );

        let (range, duration) = (
            motion.range.clone().unwrap_or(0.0..clip.duration()),
            clip.duration(),
        );
        let inside = 0.0 <= range.start
            && range.start <= range.end
            && range.end <= duration * (1.0 + END_TOLERANCE);
        require!(
            inside,
            place,
            "the range {range:?} is not within the {duration} seconds of clip {name:?}"
        );
        let (start, end) = (
            f64::from(range.start.min(duration)),
            f64::from(range.end.min(duration)),
        );
        let (start, end) = if speed < 0.0 {
            (end, start)
        } else {
            (start, end)
        };
        let seconds = ((end - start) / f64::from(speed)).abs();
        let mut member = Member {
            start,
            length: end - start,
            seconds,
            ..Member::whole(clip.clone())
        };

        let mut markers = moments(place, &member, &motion.markers)?;
        if markers.is_empty() {
            markers = footfalls(clip, &member, feet)?;
        }
        markers.iter_mut().for_each(|(share, _)| *share %= 1.0);
        markers.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(extractor) = self.extractor {
            (member.clip, member.path) = extractor.extract(clip)?;
        }
        Ok((member, markers))
    }
}

fn check_settings(place: &str, motion: &Motion, kind: &str, allowed: &[&str]) -> Result<(), Error> {
    motion.misplaced_setting(allowed).map_or(Ok(()), |setting| {
        Err(Error::invalid(
            place,
            format!("`{setting}` does not apply to {kind}"),
        ))
    })
}

/// Turns a clip's seconds into shares of the part that is played.
fn moments(place: &str, member: &Member, timed: &[(f32, String)]) -> Result<Vec<Marker>, Error> {
    let moment = |(time, name): &(f32, String)| {
        let offset = f64::from(*time) - member.start;
        let share = if offset == 0.0 {
            0.0
        } else {
            offset / member.length
        };
        let inside = (share - 0.5).abs() <= 0.5 + f64::from(END_TOLERANCE);
        require!(
            inside,
            place,
            "{name:?} at {time} seconds is outside what is played of clip {:?}",
            member.clip.name()
        );
        Ok((share.clamp(0.0, 1.0), name.clone()))
    };
    timed.iter().map(moment).collect()
}

fn footfalls(clip: &Clip, member: &Member, feet: &[NodeRef]) -> Result<Vec<Marker>, Error> {
    let mut markers = Vec::new();
    for foot in feet {
        let foot = foot.resolve(clip.skeleton(), "sync_feet")?;
        let contacts = clip.foot_contacts(foot);
        let steps = contacts
            .iter()
            .filter(|contact| **contact != (0.0..clip.duration()));
        // Played backwards, a foot touches down where it used to lift.
        let times = steps.map(|contact| {
            if member.length < 0.0 {
                contact.end % clip.duration()
            } else {
                contact.start
            }
        });
        let shares = times.map(|time| (f64::from(time) - member.start) / member.length);
        markers.extend(
            shares
                .filter(|share| (0.0..=1.0).contains(share))
                .map(|share| (share, clip.skeleton().name(foot).to_owned())),
        );
    }
    Ok(markers)
}

/// All clips of a blend space take one cycle, so a long standing clip would slow the gaits that it
/// is blended with, and their feet would skate. This puts enough loops of the shorter clips in a
/// cycle that all keep about their own pace.
fn fit_gaits_to_standing(members: &mut [Member], markers: &mut [Vec<Marker>]) {
    let longest = |stands: bool| {
        let alike = members
            .iter()
            .zip(&*markers)
            .filter(|(_, markers)| markers.is_empty() == stands);
        alike.map(|(member, _)| member.seconds).fold(0.0, f64::max)
    };
    let (standing, gait) = (longest(true), longest(false));
    if gait == 0.0 {
        return;
    }
    let loops_in =
        |cycle: f64, seconds: f64| ((cycle / seconds).round() as u8).clamp(1, MOST_LOOPS);
    let gait_loops = loops_in(standing, gait);
    for (member, markers) in members
        .iter_mut()
        .zip(markers)
        .filter(|(member, _)| member.seconds > 0.0)
    {
        member.loops = match markers.is_empty() {
            true => loops_in(gait * f64::from(gait_loops), member.seconds),
            false => gait_loops,
        };
        member.seconds *= f64::from(member.loops);
        let repeated = |(share, name): &Marker| {
            let name = name.clone();
            in_each_loop(*share, member.loops).map(move |share| (share, name.clone()))
        };
        *markers = markers.iter().flat_map(repeated).collect();
        markers.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
}

/// A share of one loop, as shares of a cycle of several.
fn in_each_loop(share: f64, loops: u8) -> impl Iterator<Item = f64> {
    (0..loops).map(move |index| (share + f64::from(index)) / f64::from(loops))
}

/// Sets each member's knots, so that all reach the first marked member's markers together. One
/// without markers plays evenly beside that member.
fn align(place: &str, members: &mut [Member], markers: &[Vec<Marker>]) -> Result<(), Error> {
    let Some(leader) = markers.iter().position(|markers| !markers.is_empty()) else {
        return Ok(());
    };
    let (leading, leader_name) = (&markers[leader], members[leader].clip.name().to_owned());
    let names = |markers: &[Marker]| {
        markers
            .iter()
            .map(|(_, name)| name.clone())
            .collect::<Vec<_>>()
    };
    for (member, own) in members.iter_mut().zip(markers) {
        let own = if own.is_empty() { leading } else { own };
        let (name, count) = (member.clip.name(), own.len());
        let matches = |&turn: &usize| {
            count == leading.len() && (0..count).all(|i| own[(turn + i) % count].1 == leading[i].1)
        };
        let Some(turn) = (0..count).find(matches) else {
            let reason = format!(
                "the sync markers of {name:?} are {:?}, and those of {leader_name:?} are {:?}",
                names(own),
                names(leading)
            );
            return Err(Error::invalid(place, reason));
        };
        member.knots = (turn..=turn + count)
            .map(|i| own[i % count].0 + (i / count) as f64)
            .collect();
        require!(
            member.knots.is_sorted_by(|a, b| a < b),
            place,
            "two sync markers of {name:?} are at the same time"
        );
    }
    Ok(())
}
