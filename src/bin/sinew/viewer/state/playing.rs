//! Moving through time, and the pose and the place that come of it.

use sinew::glam::{Vec2, Vec3};
use sinew::{Character, Pose, Transform};

use super::{Base, State, TravelMode};
use crate::viewer::posing;

impl State {
    /// Whether the picture changes with time.
    pub fn is_moving(&self) -> bool {
        let has_motion =
            self.duration() > 0.0 || self.character().is_some() || self.has_moving_textures();
        self.playhead.playing
            && (self.crowd.is_some() || (self.base == Base::Animated && has_motion))
    }

    /// The one that is driven, or that plays the graph.
    pub fn character(&self) -> Option<&Character> {
        let driven = self.driver().map(|driver| &driver.character);
        driven.or(self.player().map(|player| &player.character))
    }

    fn has_moving_textures(&self) -> bool {
        let mut toons = self
            .model
            .parts()
            .iter()
            .filter_map(|part| part.mesh.data().material.mtoon.as_deref());
        toons.any(|toon| toon.uv_scroll != Vec2::ZERO || toon.uv_spin != 0.0)
    }

    /// Lets `seconds` pass, and gives how many of the clip's seconds that played.
    pub fn advance(&mut self, seconds: f32) -> f32 {
        if !self.is_moving() {
            return 0.0;
        }
        self.frame_times.interval += 0.2 * (seconds - self.frame_times.interval);
        // A long wait, as while minimised, is not played.
        let seconds = seconds.min(0.5);
        self.playhead.advance(seconds, self.duration());
        let played = seconds * self.playhead.speed;
        let looked_at = self.meets_gaze.then(|| self.camera().position);
        if let Some(player) = self.player_mut() {
            player.character.look_at(looked_at);
            player.advance(played);
        }
        if let Some(driver) = self.driver_mut() {
            driver.character.look_at(looked_at);
            driver.advance(played);
        }
        self.pending_spring_seconds += played;
        self.clock += played;
        played
    }

    /// Brings the pose and the camera up to date with the settings.
    pub fn settle(&mut self) {
        self.playhead.time = self.playhead.time.min(self.duration());
        let mut pose = Pose::new(self.model.skeleton());
        self.pose_at(self.playhead.time, &mut pose);
        let seconds = std::mem::take(&mut self.pending_spring_seconds);
        // A graph's character has springs of its own.
        if self.springs_on && self.base == Base::Animated && self.character().is_none() {
            self.avatar
                .springs_mut()
                .update(&mut pose, Transform::IDENTITY, seconds);
        } else {
            self.avatar.springs_mut().reset();
        }
        self.pose = pose;
        if std::mem::take(&mut self.wants_framing) {
            self.frame_character();
        }
    }

    /// Overwrites `pose` with all that is shown at `time`, but for the springs.
    pub fn pose_at(&self, time: f32, pose: &mut Pose) {
        match (self.base, self.current_clip()) {
            (Base::Animated, Some(clip)) => {
                self.mix.sample(&self.model, clip, self.joint, time, pose)
            }
            (Base::Animated, None) if let Some(character) = self.character() => {
                if self.springs_on || self.driver().is_some() {
                    pose.copy_from(character.pose());
                } else {
                    character.animator().evaluate(pose);
                }
                self.move_roots(pose, character.placement());
            }
            (Base::Bind, _) => *pose = posing::bind_pose(&self.model),
            _ => pose.reset(),
        }
        let shift = self.root_shift(time);
        if shift != Vec3::ZERO {
            self.move_roots(pose, Transform::from_translation(shift));
        }
        self.work.pose.move_joints(pose);
        if self.base != Base::Bind {
            self.work
                .pose
                .face
                .set(&self.avatar, pose)
                .expect("the edits are of this avatar's expressions");
            if self.meets_gaze {
                self.avatar.look_at(pose, self.camera().position);
            }
            self.avatar.apply(pose);
        }
        self.work.pose.set_morphs(pose);
    }

    fn move_roots(&self, pose: &mut Pose, motion: Transform) {
        for &(root, _) in self.document.tree.iter().filter(|(_, depth)| *depth == 0) {
            pose.set_local(root, motion * pose.local(root));
        }
    }

    /// How far the way that root motion is shown moves the character at `time`.
    pub fn root_shift(&self, time: f32) -> Vec3 {
        let travel = self.motion.travel.filter(|_| self.base == Base::Animated);
        match (self.root_motion, travel.zip(self.current_clip())) {
            (TravelMode::InPlace, Some((travel, clip))) => {
                let mut pose = Pose::new(self.model.skeleton());
                self.mix
                    .sample(&self.model, clip, self.joint, time, &mut pose);
                -travel.reached(&pose)
            }
            (TravelMode::Travelling, Some((travel, _))) => travel.per_lap * self.playhead.laps,
            _ => Vec3::ZERO,
        }
    }

    /// How far the character is from where the clip starts it.
    pub fn travelled(&self) -> Vec3 {
        if let Some(character) = self.character().filter(|_| self.base == Base::Animated) {
            let place = character.placement().translation;
            return if self.driver().is_some() {
                place
            } else {
                place.with_y(0.0)
            };
        }
        let travel = self.motion.travel.filter(|_| self.base == Base::Animated);
        travel.map_or(Vec3::ZERO, |travel| travel.reached(&self.pose))
    }

    /// The place on the floor that the character is about.
    pub fn stand(&self) -> Vec3 {
        let travel = self.motion.travel.filter(|_| self.base == Base::Animated);
        let start = travel.map_or(self.bounds.center(), |travel| travel.start);
        (start + self.travelled()).with_y(0.0)
    }

    pub fn position(&self, node: usize) -> Vec3 {
        self.pose.model_transform(node).translation.into()
    }
}
