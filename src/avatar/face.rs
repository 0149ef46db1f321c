//! From the weights that are asked for to those of the morph targets.

use super::description::{LookAt, Override, Vrm};
use super::eyes::Eyes;
use crate::pose::{Pose, unit_weight};
use crate::skeleton::Skeleton;
use crate::skeleton::controls::{Controls, gaze_angles, gaze_weights};

/// The presets that each of an expression's overrides acts on.
const GROUPS: [&[&str]; 3] = [
    &["aa", "ih", "ou", "ee", "oh"],
    &["blink", "blinkLeft", "blinkRight"],
    &["lookLeft", "lookRight", "lookDown", "lookUp"],
];
const GAZE_GROUP: usize = 2;

#[derive(Debug)]
pub(super) struct Face {
    pub controls: Controls,
    pub eyes: Option<Eyes>,
    expressions: Vec<Rules>,
    /// In the order of their slots.
    binds: Vec<Bind>,
}

#[derive(Debug)]
struct Rules {
    is_binary: bool,
    overrides: [Override; 3],
    /// Which of the groups it is in, and its place there.
    member: Option<(usize, usize)>,
}

#[derive(Debug)]
struct Bind {
    /// Among a pose's morph weights.
    slot: usize,
    expression: usize,
    weight: f32,
}

impl Face {
    pub fn new(vrm: &Vrm, skeleton: &Skeleton) -> Option<Self> {
        let controls = skeleton.controls()?;
        let mut expressions = Vec::new();
        let mut binds = Vec::new();
        for (expression, (given, name)) in vrm
            .expressions
            .iter()
            .zip(skeleton.expression_names())
            .enumerate()
        {
            let place_in = |(group, names): (usize, &&[&str])| {
                Some((group, names.iter().position(|&own| own == name)?))
            };
            let member = GROUPS.iter().enumerate().find_map(place_in);
            let mut overrides = given.overrides;
            if let Some((group, _)) = member {
                overrides[group] = Override::None;
            }
            expressions.push(Rules {
                is_binary: given.is_binary,
                overrides,
                member,
            });
            binds.extend(given.morphs.iter().map(|bind| Bind {
                slot: skeleton.morph_range(bind.node).start + bind.index,
                expression,
                weight: bind.weight,
            }));
        }
        binds.sort_by_key(|bind| bind.slot);
        Some(Self {
            controls,
            eyes: Eyes::new(vrm, skeleton),
            expressions,
            binds,
        })
    }

    /// The morph weights that expressions set.
    pub fn bound_slots(&self) -> impl Iterator<Item = usize> {
        self.binds
            .chunk_by(|a, b| a.slot == b.slot)
            .map(|binds| binds[0].slot)
    }

    /// First takes back what the pose shows already, so that applying twice is as applying once.
    pub fn apply(&self, pose: &mut Pose) {
        let count = self.expressions.len();
        let gaze = gaze_angles(pose.morph_weights(self.controls.gaze))
            .map(|angle| if angle.is_finite() { angle } else { 0.0 });
        let [asked, shown] = [self.controls.expressions, self.controls.shown]
            .map(|node| pose.skeleton().morph_range(node));
        let shown_gaze = shown.end - 3..shown.end;
        let mut looks = [0.0; 4];
        if let Some(eyes) = &self.eyes {
            looks = look_weights(&eyes.look_at, gaze);
            // Without a gaze, the eyes are left to the clip.
            if gaze != [0.0; 2] || pose.locals.weights[shown_gaze.clone()] != [0.0; 3] {
                eyes.turn(pose, gaze);
            }
        }
        let weights = &mut pose.locals.weights;
        weights[shown_gaze].copy_from_slice(&gaze_weights(gaze));

        let output = |weights: &[f32], expression: usize| {
            self.expressions[expression].output(weights[asked.start + expression], looks)
        };
        let mut overridden = [0.0; 3];
        for (expression, rules) in self.expressions.iter().enumerate() {
            let output = output(weights, expression);
            for (sum, effect) in overridden.iter_mut().zip(rules.overrides) {
                *sum += match effect {
                    Override::Block if output > 0.0 => 1.0,
                    Override::Blend => output,
                    _ => 0.0,
                };
            }
        }
        let now = |weights: &[f32], expression: usize| {
            output(weights, expression) * self.expressions[expression].share_left(overridden)
        };
        for binds in self.binds.chunk_by(|a, b| a.slot == b.slot) {
            let before: f32 = binds
                .iter()
                .map(|bind| bind.weight * weights[shown.start + bind.expression])
                .sum();
            let after: f32 = binds
                .iter()
                .map(|bind| bind.weight * now(weights, bind.expression))
                .sum();
            if before != after {
                weights[binds[0].slot] = (weights[binds[0].slot] - before) + after;
            }
        }
        for expression in 0..count {
            weights[shown.start + expression] = now(weights, expression);
        }
    }
}

impl Rules {
    /// Its weight before any override.
    fn output(&self, asked: f32, looks: [f32; 4]) -> f32 {
        let weight = match self.member {
            Some((GAZE_GROUP, direction)) => unit_weight(asked + looks[direction]),
            _ => unit_weight(asked),
        };
        if self.is_binary {
            f32::from(weight > 0.5)
        } else {
            weight
        }
    }

    /// One that is binary cannot show in part, so the least override takes all of it.
    fn share_left(&self, overridden: [f32; 3]) -> f32 {
        let taken = self.member.map_or(0.0, |(group, _)| overridden[group]);
        if self.is_binary && taken > 0.0 {
            0.0
        } else {
            1.0 - taken.min(1.0)
        }
    }
}

/// In the order of the gaze's group.
fn look_weights(look_at: &LookAt, [yaw, pitch]: [f32; 2]) -> [f32; 4] {
    let [_, outer, down, up] = look_at.ranges;
    if look_at.by_expression {
        [
            outer.map(yaw),
            outer.map(-yaw),
            down.map(pitch),
            up.map(-pitch),
        ]
    } else {
        [0.0; 4]
    }
}
