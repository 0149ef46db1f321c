//! The IK of a game's frame: both feet on a hillside, and a look-at.

use std::sync::Arc;

use anyhow::{Context, Result};
use sinew::glam::Vec3;
use sinew::retarget::Humanoid;
use sinew::rigging::{Aim, FootPlacement, GroundHit, TwoBone};
use sinew::{Model, Pose, Ray, Transform};

/// The ground is the plane through the origin with this normal.
const HILLSIDE: Vec3 = Vec3::new(-0.2, 1.0, -0.1);
pub const LOOKED_AT: Vec3 = Vec3::new(16.0, 8.0, 50.0);

#[derive(Clone)]
pub struct Player {
    feet: FootPlacement,
    gaze: Arc<Aim>,
    placement: Transform,
}

impl Player {
    pub fn new(model: &Model) -> Result<Self> {
        let skeleton = model.skeleton();
        let humanoid = Humanoid::detect(model).context("--game")?;
        let bone = |name: &str| {
            humanoid
                .node(name)
                .with_context(|| format!("--game needs the bone {name}"))
        };
        let leg = |foot: &str| TwoBone::of_humanoid(&humanoid, foot);
        let shares = [(bone("upperChest")?, 0.3), (bone("head")?, 0.7)];
        Ok(Self {
            feet: FootPlacement::new(
                skeleton,
                bone("hips")?,
                [leg("leftFoot")?, leg("rightFoot")?],
            )?,
            gaze: Aim::new(skeleton, shares, humanoid.forward())?.into(),
            placement: Transform::IDENTITY,
        })
    }

    /// A copy at its own place on the hill.
    pub fn at(&self, index: u32) -> Self {
        Self {
            placement: placement(index),
            ..self.clone()
        }
    }

    pub fn solve(&mut self, pose: &mut Pose, dt: f32) {
        self.feet
            .solve(pose, self.placement, dt, Default::default(), cast);
        self.gaze.solve(
            pose,
            LOOKED_AT - self.placement.translation,
            Default::default(),
        );
    }
}

pub fn placement(index: u32) -> Transform {
    Transform::from_translation(on_the_ground(Vec3::new(
        (index % 32) as f32,
        0.0,
        (index / 32 % 32) as f32,
    )))
}

pub fn cast(ray: Ray) -> Option<GroundHit> {
    Some(GroundHit::new(on_the_ground(ray.origin), HILLSIDE))
}

fn on_the_ground(point: Vec3) -> Vec3 {
    point.with_y(point.y - point.dot(HILLSIDE) / HILLSIDE.y)
}
