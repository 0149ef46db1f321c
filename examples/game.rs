//! A small game: W walks, Shift runs, A and D turn, Space jumps and E waves.
//!
//! Root motion moves the character, so its feet never slide, and footstep events leave prints.

mod window;

use std::collections::VecDeque;

use sinew::animator::{EventKind, Graph, Layer, Machine, Motion, RootMotionSource, Transition};
use sinew::glam::{Quat, Vec3};
use sinew::gpu::Instance;
use sinew::{Animator, Mask, Model, Pose, Transform};
use window::KeyCode::*;
use window::stage::{self, Stage, boxes};
use window::{Input, Result};

const WALK_SPEED: f32 = 1.25;
const RUN_SPEED: f32 = 3.5;
const FEET: [&str; 2] = ["foot.L", "foot.R"];
const MOST_FOOTPRINTS: usize = 40;
const FLOOR_REACH: i8 = 20;

fn graph(model: &Model) -> Result<Graph> {
    // A gait, with an event named after the foot wherever one touches down.
    let gait = |name: &str| -> Result<Motion> {
        let clip = model.clip(name)?;
        let mut motion = Motion::from(clip);
        for foot in FEET {
            for contact in clip.foot_contacts(model.skeleton().find(foot)?) {
                motion = motion.event(contact.start, foot);
            }
        }
        Ok(motion)
    };
    let gaits = [
        (0.0, Motion::clip("Idle")),
        (WALK_SPEED, gait("WalkTravel")?),
        (RUN_SPEED, gait("RunTravel")?),
    ];
    let body = Machine::new()
        .state("move", Motion::blend_1d("speed", gaits).sync_feet(FEET))
        .state("jump", Motion::clip("Jump").range(0.2..1.5).once())
        .transition(Transition::new("move", "jump").on("jump").inertialize(0.35))
        .transition(
            Transition::new("jump", "move")
                .after_lengths(0.85)
                .cross_fade(0.25),
        );
    let arms = Machine::new()
        .state("rest", Motion::none())
        .state("wave", Motion::clip("Wave").once())
        .transition(Transition::new("rest", "wave").on("wave"))
        .transition(
            Transition::new("wave", "rest")
                .after_lengths(0.85)
                .cross_fade(0.35),
        );
    let upper_body = Mask::none(model.skeleton())
        .with_subtree("spine", 0.5)?
        .with_subtree("shoulder.R", 1.0)?;
    let graph = Graph::builder(model)
        .float("speed", 0.0)
        .trigger("jump")
        .trigger("wave")
        .layer(Layer::new("body", body))
        .layer(Layer::new("arms", arms).masked(upper_body))
        .root_motion(RootMotionSource::new("root"));
    Ok(graph.build()?)
}

/// A sword in the left hand, as a model that shares the character's pose.
fn sword(character: &Model) -> Result<Model> {
    let blade = boxes(
        [0.75, 0.8, 0.85],
        [(Vec3::Z * 0.44, Vec3::new(0.012, 0.05, 0.7))],
    );
    let hilt = boxes(
        [0.1, 0.05, 0.03],
        [
            (Vec3::ZERO, Vec3::new(0.028, 0.028, 0.18)),
            (Vec3::Z * 0.09, Vec3::new(0.03, 0.17, 0.025)),
        ],
    );
    let grip = Transform::new(
        Vec3::new(0.035, -0.085, 0.0),
        Quat::from_rotation_z(0.7) * Quat::from_rotation_x(0.5),
        Vec3::ONE,
    );
    let skeleton = character.skeleton();
    Ok(stage::rigid_model([blade, hilt])?.carried_by(skeleton, "hand.L", grip)?)
}

struct Player {
    animator: Animator,
    pose: Pose,
    placement: Transform,
    speed: f32,
    footprints: VecDeque<Transform>,
}

impl Player {
    fn steer(&mut self, input: &Input, dt: f32) -> Result {
        let pace = if input.held.contains(&ShiftLeft) {
            RUN_SPEED
        } else {
            WALK_SPEED
        };
        let wanted = pace * input.axis([KeyS, ArrowDown], [KeyW, ArrowUp]).max(0.0);
        self.speed += (wanted - self.speed).clamp(-6.0 * dt, 6.0 * dt);
        self.placement.rotation *=
            Quat::from_rotation_y(2.5 * dt * input.axis([KeyD, ArrowRight], [KeyA, ArrowLeft]));
        self.animator.set_float("speed", self.speed)?;
        for (key, trigger) in [(Space, "jump"), (KeyE, "wave")] {
            // A press that no transition could use is forgotten, not saved for later.
            self.animator.reset_trigger(trigger)?;
            if input.pressed.contains(&key) {
                self.animator.trigger(trigger)?;
            }
        }
        Ok(())
    }

    fn advance(&mut self, dt: f32) -> Result {
        self.animator.advance(dt).apply(&mut self.placement);
        let edge = Vec3::splat(FLOOR_REACH.into());
        self.placement.translation = self.placement.translation.clamp(-edge, edge);
        self.animator.evaluate(&mut self.pose);

        for event in self.animator.events() {
            match event.kind {
                // Both gaits of a blend fire each step, so only the heavier counts.
                EventKind::Custom if event.weight > 0.5 => {
                    let foot = self
                        .pose
                        .model_position(self.pose.skeleton().find(event.name)?);
                    let under_foot = foot.with_y(0.0);
                    self.footprints.truncate(MOST_FOOTPRINTS - 1);
                    self.footprints
                        .push_front(self.placement * Transform::from_translation(under_foot));
                    println!("step {} at {:.2}", event.name, self.placement.translation);
                }
                EventKind::StateChanged => println!("{}: {}", event.layer, event.name),
                _ => {}
            }
        }
        Ok(())
    }
}

fn main() -> Result {
    window::run(
        "W walk, Shift run, A and D turn, Space jump, E wave",
        |gpu| {
            let model = sinew::import::mannequin().into_model();
            let mut player = Player {
                animator: Animator::new(&graph(&model)?),
                pose: Pose::new(model.skeleton()),
                placement: Transform::IDENTITY,
                speed: 0.0,
                footprints: VecDeque::new(),
            };
            let mut stage = Stage::new(gpu);
            let worn = [
                stage.renderer.upload(&model)?,
                stage.renderer.upload(&sword(&model)?)?,
            ];
            let floor = stage.scenery(stage::floor(FLOOR_REACH))?;
            let print = stage.scenery([boxes(
                [0.08, 0.09, 0.11],
                [(Vec3::Z * 0.05, Vec3::new(0.09, 0.004, 0.24))],
            )])?;

            Ok(move |frame: window::Frame<'_>| {
                player.steer(frame.input, frame.dt)?;
                player.advance(frame.dt)?;
                stage.draw(
                    frame,
                    player.placement.translation + Vec3::Y,
                    Vec3::new(4.2, 2.0, 3.2),
                    |renderer| {
                        renderer.add(&floor, Instance::at_rest());
                        for &footprint in &player.footprints {
                            renderer.add(&print, Instance::at_rest().at(footprint));
                        }
                        for model in &worn {
                            renderer.add(model, Instance::new(&player.pose).at(player.placement));
                        }
                    },
                )
            })
        },
    )
}
