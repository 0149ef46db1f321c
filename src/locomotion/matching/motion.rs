//! One tag of a database, bound to a character's clips: what a state of matching plays.

use std::fmt;

use glam::{Affine3A, Vec3};

use super::carrier::Carrier;
use super::coverage::Stand;
use super::database::Database;
use super::segment::Segment;
use super::stack::{Cursor, Stack, Voice};
use super::store::{PLACE, Store};
use super::subset::Subset;
use crate::anatomy::Humanoid;
use crate::clip::{Channel, Clip, held_differences};
use crate::error::{Error, require};
use crate::locomotion::body::Body;
use crate::math::level::{direction_of, turned, yaw};
use crate::pose::Pose;
use crate::pose::locals::Locals;
use crate::retarget::{Mirror, Reflector};
use crate::simd::lanes_in;
use crate::skeleton::Skeleton;

/// In leg lengths, how far a clip's ankles may be from where they were measured. It leaves room for compression.
const STALE: f32 = 0.04;

/// Its state has two clips for each segment: its take, and the same under the opposite names for the mirror image.
pub(crate) struct Matching {
    pub body: Body,
    pub(super) database: Database,
    subset: usize,
    /// Tells its database from another.
    pub key: usize,
    skeleton: Skeleton,
    /// For each take.
    takes: Vec<(Clip, Carrier)>,
    /// With the place whose mirror image is the origin.
    mirror: Option<(Reflector, Vec3)>,
}

impl Matching {
    /// `clip` gives the clip of a take's name.
    pub fn new(
        humanoid: &Humanoid,
        database: &Database,
        tag: Option<&str>,
        clip: impl Fn(&str) -> Option<Clip>,
    ) -> Result<Self, Error> {
        let (store, body, skeleton) = (database.store(), Body::new(humanoid), humanoid.skeleton());
        let subset = database.find_subset(tag)?;
        let (mut takes, mut moved) = (Vec::new(), vec![[false; 3]; skeleton.node_count()]);
        for take in &store.takes {
            let name = &take.name;
            let clip = clip(name).ok_or_else(|| {
                Error::invalid(
                    PLACE,
                    format_args!("the model has no clip {name:?} any more; build it again"),
                )
            })?;
            clip.check_rig(skeleton, format_args!("the take {name:?}"))?;
            clip.require_not_additive()?;
            let pose = clip.pose_at(0.0);
            let parts =
                [0, 1, 2].map(|part| pose.locals.moved_from(clip.skeleton().rest_locals(), part));
            for (part, words) in parts.into_iter().enumerate() {
                let nodes = words
                    .enumerate()
                    .flat_map(|(word, bits)| lanes_in(bits).map(move |bit| 64 * word + bit));
                nodes
                    .filter(|&node| node < skeleton.node_count())
                    .for_each(|node| moved[node][part] = true);
            }
            let carrier = Carrier::new(body.hips, pose, |node| clip.moves(node));
            takes.push((clip, carrier));
        }
        for segment in &store.segments {
            let (take, clip) = (&store.takes[segment.take], &takes[segment.take].0);
            require!(
                (clip.duration() - take.duration).abs() < 1e-3
                    && is_as_measured(&body, clip, segment),
                PLACE,
                "the clip {:?} or the character has changed since it was built; build it again",
                take.name
            );
        }
        let mirror = store.mirrors.then(|| {
            moved[body.hips][..2].fill(true);
            let mirror = Mirror::of_humanoid(humanoid)?;
            require!(
                mirror.hangs_evenly(),
                PLACE,
                "it is for another character; build it again"
            );
            let (mut pose, left) = (Pose::new(skeleton), yaw(body.front) * Vec3::X);
            let middle = body.middle(&pose);
            mirror.reflect_pose(&mut pose);
            let offset = (middle + body.middle(&pose)).project_onto_normalized(left);
            Ok((mirror.reflector(|node, part| moved[node][part]), offset))
        });
        // So that no frame has to make it.
        database.subset(subset).index(store);
        Ok(Self {
            mirror: mirror.transpose()?,
            key: usize::from(database.fingerprint() as u16),
            database: database.clone(),
            skeleton: skeleton.clone(),
            body,
            subset,
            takes,
        })
    }

    #[inline]
    pub(super) fn store(&self) -> &Store {
        self.database.store()
    }

    #[inline]
    pub(super) fn subset(&self) -> &Subset {
        self.database.subset(self.subset)
    }

    #[inline]
    pub(super) fn segment(&self, cursor: Cursor) -> &Segment {
        &self.store().segments[cursor.segment]
    }

    /// The take of each segment.
    pub fn clips(&self) -> impl Iterator<Item = &Clip> {
        (self.store().segments.iter()).map(|segment| &self.takes[segment.take].0)
    }

    /// Whether a stack is of its database.
    #[inline]
    pub(super) fn plays(&self, stack: &Stack) -> bool {
        stack.is_of(self.key, self.store().segments.len())
    }

    /// At the start of the idle.
    pub(super) fn idle_voice(&self) -> Voice {
        let Stand { segment, seconds } = &self.subset().coverage.idle;
        Voice {
            cursor: Cursor {
                segment: *segment,
                time: seconds.start,
                is_mirrored: false,
            },
            is_evened: seconds.is_empty() && self.mirror.is_some(),
            ..Voice::default()
        }
    }

    pub(super) fn stack_of(&self, voice: Voice) -> Stack {
        Stack::new(self.key, voice)
    }

    /// The state's clip for a cursor, and its time there.
    #[inline]
    fn clip_at(&self, cursor: Cursor) -> (usize, f32) {
        let segment = self.segment(cursor);
        (
            2 * cursor.segment + usize::from(cursor.is_mirrored),
            segment.clip_time(segment.within(cursor.time)),
        )
    }

    /// Lists each clip that shows, with its time and its weight. Without a stack of its own, that is the idle.
    pub fn for_each_sample(&self, stack: Option<&Stack>, visit: &mut dyn FnMut(usize, f32, f32)) {
        let Some(stack) = stack.filter(|stack| self.plays(stack)) else {
            return self.for_each_sample(Some(&self.stack_of(self.idle_voice())), visit);
        };
        for (voice, weight) in stack.weighted().filter(|&(_, weight)| weight > 0.0) {
            let (clip, time) = self.clip_at(voice.cursor);
            if voice.is_evened {
                visit(clip, time, 0.5 * weight);
                visit(clip ^ 1, time, 0.5 * weight);
            } else {
                visit(clip, time, weight);
            }
        }
    }

    /// The clip that has most weight now, with its time before and now, if it plays forwards.
    pub fn heaviest_span(&self, before: &Stack, now: &Stack) -> Option<(usize, f32, f32)> {
        (self.plays(before) && self.plays(now)).then_some(())?;
        let (voice, _) = now.weighted().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (clip, time) = self.clip_at(voice.cursor);
        let earlier = before.voices().iter().map(|own| self.clip_at(own.cursor));
        let seconds = self.segment(voice.cursor).seconds();
        let played = |from: f32| (time - from).rem_euclid(seconds);
        let times = earlier.filter(|own| own.0 == clip).map(|own| own.1);
        let from = times.min_by(|&a, &b| played(a).total_cmp(&played(b)))?;
        (voice.rate > 0.0 && !self.segment(voice.cursor).is_reversed).then_some((clip, from, time))
    }

    /// One of the state's clips, at the origin and facing the front.
    pub fn sample(&self, clip: usize, time: f32, locals: &mut Locals) {
        let segment = &self.store().segments[clip / 2];
        let (take, carrier) = &self.takes[segment.take];
        let mirror = self.mirror.as_ref().filter(|_| clip % 2 == 1);
        take.sample_locals(time, locals);
        let time = (time - segment.start).abs();
        let hips = turned(segment.hips(time), direction_of(self.body.front));
        let hips = hips + mirror.map_or(Vec3::ZERO, |own| own.1);
        let turn = yaw(-segment.root(time).1);
        carrier.carry(&self.skeleton, turn, hips, locals);
        if let Some((reflector, _)) = mirror {
            reflector.reflect(locals);
        }
    }

    /// The idle's first pose, as a clip that needs no database.
    pub fn idle_clip(&self) -> Result<Clip, Error> {
        let (mut pose, mut other) = (Pose::new(&self.skeleton), Pose::new(&self.skeleton));
        self.for_each_sample(None, &mut |clip, time, weight| {
            self.sample(clip, time, &mut other.locals);
            pose.blend(&other, if clip % 2 == 0 { 1.0 } else { weight });
        });
        let differences =
            |node: usize| held_differences(node, pose.local(node), self.skeleton.rest(node));
        let channels: Vec<Channel> = self.skeleton.depth_first().flat_map(differences).collect();
        Clip::new("", &self.skeleton, channels)
    }
}

impl fmt::Debug for Matching {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Matching")
            .field("tag", &self.subset().tag)
            .finish_non_exhaustive()
    }
}

/// In model space, from where the clip has the root at a time of a segment.
#[inline]
fn to_origin(body: &Body, segment: &Segment, time: f32) -> Affine3A {
    let (root, heading) = segment.root(time);
    let root = turned(root - segment.drift * time, direction_of(body.front));
    let back = Affine3A::from_quat(yaw(-heading));
    Affine3A {
        translation: -back.transform_vector3a(root.into()),
        ..back
    }
}

/// Tries a few of its frames.
fn is_as_measured(body: &Body, clip: &Clip, segment: &Segment) -> bool {
    let last = segment
        .period
        .map_or(segment.frames.len(), |own| own.max(1))
        - 1;
    [0, last / 3, last].into_iter().all(|frame| {
        let time = frame as f32 / segment.frames_per_second;
        let (pose, motion) = (
            clip.pose_at(segment.clip_time(time)),
            to_origin(body, segment, time),
        );
        (body.soles.iter().zip(segment.frames[frame].ankles)).all(|(sole, measured)| {
            let ankle = motion.transform_point3(pose.model_position(sole.ankle));
            ankle.distance(turned(measured, direction_of(body.front))) < STALE * body.leg_length
        })
    })
}
