//! Taking a node's travel out of a clip, and measuring it between two times.

use std::sync::Arc;

use glam::{Affine3A, BVec3, DVec3, Quat, Vec3};

use super::heading::{headings, steadied};
use super::{Channel, Clip, Property, resampling_times};
use crate::error::Error;
use crate::math::Transform;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// How finely a curved path is cut into straight pieces.
const PIECES_PER_SECOND: f32 = 60.0;
/// The cosine of half a degree.
const LEVEL: f32 = 0.999_96;

/// A turn about y and a translation. The turn is not wrapped, so that it can be blended.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Displacement {
    pub translation: DVec3,
    pub turn: f64,
}

impl Displacement {
    #[inline]
    fn turned(self, vector: DVec3) -> DVec3 {
        if self.turn == 0.0 {
            vector
        } else {
            vector.rotate_y(self.turn)
        }
    }

    /// This displacement, and then `next` from where it ends.
    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self {
            translation: self.translation + self.turned(next.translation),
            turn: self.turn + next.turn,
        }
    }

    #[inline]
    pub fn inverse(self) -> Self {
        let back = Self {
            translation: DVec3::ZERO,
            turn: -self.turn,
        };
        Self {
            translation: back.turned(-self.translation),
            ..back
        }
    }

    /// This displacement a whole number of times, which may be huge or negative.
    #[inline]
    pub fn repeated(self, times: f64) -> Self {
        let mut total = Self::default();
        let mut doubled = if times < 0.0 { self.inverse() } else { self };
        let mut remaining = times.abs() as u64;
        while remaining > 0 {
            if remaining & 1 == 1 {
                total = total.then(doubled);
            }
            doubled = doubled.then(doubled);
            remaining >>= 1;
        }
        total
    }

    /// `self + other * weight`, part by part.
    #[inline]
    pub fn plus(self, other: Self, weight: f64) -> Self {
        Self {
            translation: self.translation + other.translation * weight,
            turn: self.turn + other.turn * weight,
        }
    }
}

/// Where the character has got to at rising times of a clip. Empty if it never moves.
#[derive(Debug, Default)]
pub(crate) struct RootPath(Vec<(f64, Displacement)>);

impl RootPath {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn moves(&self) -> bool {
        self.0
            .iter()
            .any(|(_, reached)| reached.translation.length() > 1e-5 || reached.turn.abs() > 1e-5)
    }

    /// Whether it ends away from its start, and does not only sway about that.
    pub fn leads_away(&self) -> bool {
        let furthest = self
            .0
            .iter()
            .map(|(_, reached)| reached.translation.length())
            .fold(0.0, f64::max);
        self.0.last().is_some_and(|(_, end)| {
            end.translation.length() > (0.5 * furthest).max(1e-5) || end.turn.abs() > 0.1
        })
    }

    #[inline]
    pub fn at(&self, time: f64) -> Displacement {
        // Evenly spaced keys need no search.
        let guess = self.0.last().map_or(0, |&(end, _)| {
            (time * ((self.0.len() - 1) as f64 / end)) as u32 as usize
        });
        let passed = match self.0.get(guess..guess.saturating_add(2)) {
            Some(&[(start, _), (end, _)]) if (start..end).contains(&time) => guess + 1,
            _ => self.0.partition_point(|&(key, _)| key <= time),
        };
        match (self.0.get(passed.wrapping_sub(1)), self.0.get(passed)) {
            (Some(&(start, from)), Some(&(end, to))) => {
                from.plus(to.plus(from, -1.0), (time - start) / (end - start))
            }
            (Some(&(_, only)), None) | (None, Some(&(_, only))) => only,
            (None, None) => Displacement::default(),
        }
    }
}

/// Which node's travel is taken, and which parts of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RootExtractor {
    pub node: usize,
    pub axes: BVec3,
    pub turning: bool,
}

impl RootExtractor {
    /// The clip in place, and the path that was taken out of it. The node stays where, and turned
    /// as, it is at time 0. Doing this once makes playback free, and blends see in-place poses.
    pub fn extract(&self, clip: &Clip) -> Result<(Clip, RootPath), Error> {
        let skeleton = clip.skeleton();
        let mut channels = clip.channels();
        let times = self.sample_times(skeleton, &channels);
        let mut pose = Pose::new(skeleton);
        let mut frames = |time: f32| {
            clip.sample(time, &mut pose);
            let parent = skeleton
                .parent(self.node)
                .map_or(Affine3A::IDENTITY, |parent| pose.model_transform(parent));
            (
                parent,
                pose.local(self.node),
                Transform::from_affine(pose.model_transform(self.node)),
            )
        };
        let (.., home) = frames(0.0);

        let mut path = Vec::new();
        let mut translations = Vec::new();
        let mut rotations = Vec::new();
        let frames: Vec<_> = times.iter().map(|&time| frames(time)).collect();
        let rotations_from_home = || {
            frames
                .iter()
                .map(|(.., model)| model.rotation * home.rotation.conjugate())
        };
        // A node that only turns about the vertical was keyed to be the heading. One that tilts is a part of the body.
        let turns = match self.turning {
            false => vec![0.0; frames.len()],
            true if rotations_from_home().all(|rotation| (rotation * Vec3::Y).y > LEVEL) => {
                headings(rotations_from_home())
            }
            true => steadied(&times, &headings(rotations_from_home())),
        };
        for ((&time, (parent, local, model)), turn) in times.iter().zip(frames).zip(turns) {
            let travelled =
                Vec3::select(self.axes, model.translation - home.translation, Vec3::ZERO);
            // The character turns about the node, wherever that stands in the model.
            let back = Quat::from_rotation_y(-turn as f32);
            let pivot = home.translation.as_dvec3();
            path.push((
                time.into(),
                Displacement {
                    translation: travelled.as_dvec3() + pivot - pivot.rotate_y(turn),
                    turn,
                },
            ));

            let in_place =
                home.translation + back * (model.translation - home.translation - travelled);
            let translation = parent.inverse().transform_point3(in_place);
            translations.extend(
                if translation.is_finite() {
                    translation
                } else {
                    local.translation
                }
                .to_array(),
            );
            let up = parent
                .inverse()
                .transform_vector3(Vec3::Y)
                .normalize_or(Vec3::Y)
                * parent.matrix3.determinant().signum();
            rotations.extend((Quat::from_axis_angle(up, -turn as f32) * local.rotation).to_array());
        }
        if path.iter().all(|(_, displacement)| {
            displacement.translation == DVec3::ZERO && displacement.turn == 0.0
        }) {
            return Ok((clip.clone(), RootPath::default()));
        }
        channels.push(Channel::new(
            self.node,
            Property::Translation,
            times.clone(),
            translations,
        ));
        if self.turning {
            channels.push(Channel::new(
                self.node,
                Property::Rotation,
                times,
                rotations,
            ));
        }
        Ok((clip.with_channels(skeleton, channels)?, RootPath(path)))
    }

    /// The keys of what moves the node, with more times wherever it does not move in straight lines.
    fn sample_times(&self, skeleton: &Skeleton, channels: &[Channel]) -> Arc<[f32]> {
        let moves_node = |channel: &&Channel| match channel.property {
            Property::MorphWeight(_) | Property::Visibility => false,
            _ if channel.node != self.node => skeleton.is_within(self.node, channel.node),
            property => {
                property == Property::Translation
                    || (property == Property::Rotation && self.turning)
            }
        };
        resampling_times(channels.iter().filter(moves_node), PIECES_PER_SECOND)
    }
}
