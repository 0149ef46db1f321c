//! A character that uses every feature, under random calls.
#![allow(dead_code, reason = "each test binary uses its own share")]

use std::sync::LazyLock;

use fastrand::Rng;
use sinew::animator::*;
use sinew::glam::{Quat, Vec3};
use sinew::rigging::*;
use sinew::*;

pub const EVERY_KEY: &str = include_str!("stored/v1.graph.json");
pub static MODEL: LazyLock<Model> = LazyLock::new(|| import::mannequin().into_model());
pub static GRAPH: LazyLock<Graph> = LazyLock::new(|| Graph::from_json(&MODEL, EVERY_KEY).unwrap());

/// An action that the graph does not declare.
pub fn spin(graph: &Graph) -> Action {
    let turns = [
        (-1.0, Motion::clip("TurnRight")),
        (1.0, Motion::clip("TurnLeft").window(0.1..0.7, "lunge")),
    ];
    Action::new(graph, "spin", Motion::blend_1d("side", turns)).unwrap()
}

pub static SPIN: LazyLock<Action> = LazyLock::new(|| spin(&GRAPH));

/// Any call that a game may make between two steps. Those that name what `graph` lacks do nothing.
pub fn random_call(animator: &mut Animator, graph: &Graph, spin: &Action, rng: &mut Rng) {
    let state = pick(rng, ["move", "combo", "combo/thrust", "stroll", "sway"]);
    let seconds = pick(rng, [0.0, 0.08, 0.3, 0.9]);
    let mut options = ActionOptions::default().with_blends(seconds, 0.3 * rng.f32());
    options.inertial = rng.u8(..3) == 0;
    options.speed = pick(rng, [1.0, 1.0, 1.6, -1.0]);
    let layer = pick(rng, ["body", "body", "arms", "face"]);
    let mut play =
        |layer: &str, action: &Action| animator.layer_mut(layer)?.play_action(action, options);
    let _ = match rng.u8(..24) {
        0 => graph
            .action("dodge")
            .and_then(|action| play(layer, &action)),
        1 => graph
            .action("lunge")
            .and_then(|action| play(layer, &action)),
        2 => graph
            .action("hit")
            .and_then(|action| play("flinch", &action)),
        3 => play(layer, spin),
        4..=6 => animator
            .layer_mut(layer)
            .map(|mut layer| layer.cancel_action(seconds)),
        7 | 8 => animator.trigger("attack"),
        9 => animator.trigger("go"),
        10 => animator.set_bool("angry", rng.bool()),
        11 => animator.set_int("gear", rng.i32(0..4)),
        12 => animator.set_float("side", 2.0 * rng.f32() - 1.0),
        13 | 14 => animator.set_float("speed", 4.0 * rng.f32() - 1.0),
        15 => animator.set_float("pace", pick(rng, [1.0, 1.0, 0.0, 1.3, -0.8])),
        16 | 17 => animator.cross_fade(state, seconds),
        18 => animator.inertialize(state, seconds),
        19 => animator
            .layer_mut(layer)
            .map(|mut layer| layer.set_weight(pick(rng, [1.0, 1.0, 0.4, 0.0]))),
        20 => animator
            .layer_mut(layer)
            .map(|mut layer| match rng.u8(..3) {
                0 => layer.set_speed(pick(rng, [1.0, 0.7, -1.0])),
                1 => layer.seek(2.0 * rng.f32()),
                _ => layer.set_repeat(pick(rng, [Repeat::Loop, Repeat::Once, Repeat::PingPong])),
            }),
        21 => {
            animator.set_speed(pick(rng, [1.0, 1.0, 1.0, 2.0, -0.5]));
            Ok(())
        }
        _ => spin.event_id("lunge").map(|lunge| {
            let goal = Transform::new(
                Vec3::new(rng.f32(), 0.0, 2.0 * rng.f32()),
                Quat::from_rotation_y(rng.f32()),
                Vec3::ONE,
            );
            animator.warp(lunge, goal);
        }),
    };
}

pub fn random_dt(rng: &mut Rng) -> f32 {
    match rng.u8(..40) {
        0 => 0.0,
        1 => 0.31,
        2..=9 => 0.05 * rng.f32(),
        _ => 1.0 / 60.0,
    }
}

pub fn feet() -> FootPlacement {
    let legs = ["foot.L", "foot.R"].map(|foot| TwoBone::ending_at(MODEL.skeleton(), foot).unwrap());
    FootPlacement::new(MODEL.skeleton(), "hips", legs).unwrap()
}

/// The mannequin has no hair, so its neck and an arm swing.
pub fn springs() -> Springs {
    let options = SpringOptions::default().with_radius(0.03);
    let plane = PlaneConstraint::new(Vec3::ZERO, Vec3::X)
        .unwrap()
        .with_rotation(PlaneRotation::Locked);
    let chains = [
        SpringChain::new(["upper_arm.L", "forearm.L", "hand.L"], options)
            .with_tip(Vec3::NEG_Y * 0.1)
            .with_colliders([Collider::capsule(
                "chest",
                [Vec3::Y * -0.4, Vec3::Y * 0.17],
                0.2,
            )]),
        SpringChain::new(["neck", "head"], options)
            .with_center("hips")
            .with_plane(plane),
    ];
    Springs::new(MODEL.skeleton(), chains).unwrap()
}

/// Ramps with a step between each two.
fn ground(ray: Ray) -> Option<GroundHit> {
    let height = 0.3 * (ray.origin.x + ray.origin.z).rem_euclid(0.7) - 0.1;
    (ray.origin.x.rem_euclid(3.0) < 2.8)
        .then(|| GroundHit::new(ray.origin.with_y(height), Vec3::new(-0.3, 1.0, -0.3)))
}

#[derive(Clone)]
pub struct Fighter {
    pub animator: Animator,
    pub feet: FootPlacement,
    pub springs: Springs,
    pub placement: Transform,
    pub pose: Pose,
    aim: Aim,
    arm: Chain,
}

/// The bits of all that one frame gave.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub events: Vec<u32>,
    pub root_motion: Vec<u32>,
    pub pose: Vec<u32>,
    pub after_ik: Vec<u32>,
    pub after_springs: Vec<u32>,
}

impl Fighter {
    pub fn new() -> Self {
        let skeleton = MODEL.skeleton();
        Self {
            animator: Animator::new(&GRAPH),
            feet: feet(),
            springs: springs(),
            placement: Transform::IDENTITY,
            pose: Pose::new(skeleton),
            aim: Aim::new(skeleton, [("spine", 0.3), ("chest", 1.0)], Vec3::Z).unwrap(),
            arm: Chain::new(
                skeleton,
                ["shoulder.R", "upper_arm.R", "forearm.R", "hand.R"],
            )
            .unwrap(),
        }
    }

    pub fn call(&mut self, rng: &mut Rng) {
        while rng.u8(..5) == 0 {
            random_call(&mut self.animator, &GRAPH, &SPIN, rng);
        }
        if rng.u8(..) == 0 {
            self.springs.reset();
            self.feet.reset();
        }
    }

    pub fn frame(&mut self, rng: &mut Rng) -> Outcome {
        let dt = random_dt(rng);
        let motion = self.animator.advance(dt);
        motion.apply(&mut self.placement);
        self.animator.evaluate(&mut self.pose);
        let pose = bits_of(&self.pose);
        let target = Vec3::new(rng.f32() - 0.5, 1.0 + rng.f32(), rng.f32());
        self.feet.solve(
            &mut self.pose,
            self.placement,
            dt,
            FootOptions::default().with_weight(0.9),
            ground,
        );
        self.aim.solve(
            &mut self.pose,
            target * 3.0,
            AimOptions::default().with_weight(0.5),
        );
        self.arm.solve(
            &mut self.pose,
            target,
            ChainOptions::default().with_weight(0.7),
        );
        let after_ik = bits_of(&self.pose);
        self.springs.update(&mut self.pose, self.placement, dt);
        let mut events = Vec::new();
        for event in self.animator.events() {
            events.extend([
                event.kind as u32,
                event.weight.to_bits(),
                event.time.to_bits(),
            ]);
            events.extend(
                [event.name, event.state, event.layer]
                    .concat()
                    .bytes()
                    .map(u32::from),
            );
        }
        let travel = [
            motion.translation.extend(motion.turn).to_array(),
            self.placement.rotation.to_array(),
        ];
        let outcome = Outcome {
            events,
            root_motion: travel
                .as_flattened()
                .iter()
                .map(|number| number.to_bits())
                .collect(),
            pose,
            after_ik,
            after_springs: bits_of(&self.pose),
        };
        // Calls come last, so that a save finds what they have started but no step has yet seen.
        self.call(rng);
        outcome
    }

    /// The animator, the springs and the feet.
    pub fn saved(&self) -> [Vec<u8>; 3] {
        let mut saved = [const { Vec::new() }; 3];
        self.animator.save(&mut saved[0]);
        self.springs.save(&mut saved[1]);
        self.feet.save(&mut saved[2]);
        saved
    }

    pub fn restore(&mut self, part: usize, bytes: &[u8]) -> Result<(), Error> {
        match part {
            0 => self
                .animator
                .restore_with_actions(bytes, std::slice::from_ref(&SPIN)),
            1 => self.springs.restore(bytes),
            _ => self.feet.restore(bytes),
        }
    }
}

pub fn bits_of(pose: &Pose) -> Vec<u32> {
    let mut numbers = Vec::new();
    for node in 0..pose.skeleton().node_count() {
        let local = pose.local(node);
        numbers.extend(local.translation.to_array());
        numbers.extend(local.rotation.to_array());
        numbers.extend(local.scale.to_array());
        numbers.extend(pose.morph_weights(node));
        numbers.push(pose.is_hidden(node).into());
    }
    numbers.into_iter().map(f32::to_bits).collect()
}

pub fn saved(animator: &Animator) -> Vec<u8> {
    let mut bytes = Vec::new();
    animator.save(&mut bytes);
    bytes
}

/// As `Rng::choice`, but the same with 32-bit addresses.
fn pick<T: Copy, const N: usize>(rng: &mut Rng, options: [T; N]) -> T {
    options[rng.u64(..N as u64) as usize]
}
