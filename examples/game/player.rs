//! The player: keys become parameters and actions, and events become footprints and hits.

use std::collections::VecDeque;

use sinew::animator::{ActionOptions, EventId, EventKind, Graph, LayerId, ParameterId};
use sinew::glam::{Quat, Vec3};
use sinew::{Animator, Model, Pose, Transform};

use crate::FLOOR_REACH;
use crate::dummy::Dummy;
use crate::graph::{FEET, LOCKED_ON, Moves, ROAMING, graph};
use crate::window::KeyCode::*;
use crate::window::{Input, Result};

const WALK_SPEED: f32 = 1.25;
const RUN_SPEED: f32 = 3.5;
const TURN_RATE: f32 = 2.5;
const MOST_FOOTPRINTS: usize = 40;
/// From how far an attack homes in on the dummy, and from how far it hits.
const LUNGE_REACH: f32 = 3.2;
const SWORD_REACH: f32 = 1.8;

pub struct Player {
    pub pose: Pose,
    pub placement: Transform,
    pub footprints: VecDeque<Transform>,
    animator: Animator,
    /// The one in use, and the one with the other guard.
    graphs: [Graph; 2],
    moves: Moves,
    /// The index of the last attack that was started.
    attack: usize,
    wants_attack: bool,
    handles: Handles,
}

/// What every frame uses, looked up once.
struct Handles {
    speed: ParameterId<f32>,
    forward: ParameterId<f32>,
    left: ParameterId<f32>,
    haste: ParameterId<f32>,
    moving: ParameterId<bool>,
    stance: ParameterId<i32>,
    actions: LayerId,
    /// The event of each foot's steps, and its node.
    feet: Vec<(EventId, usize)>,
}

impl Player {
    pub fn new(model: &Model) -> Result<Self> {
        let graph = graph(model)?;
        let high_guard = graph.with_replaced_clips([("Thrust", model.clip("Slash")?)])?;
        let foot = |&name: &&str| Ok((graph.event_id(name)?, model.skeleton().find(name)?));
        Ok(Self {
            pose: Pose::new(model.skeleton()),
            placement: Transform::IDENTITY,
            footprints: VecDeque::new(),
            animator: Animator::new(&graph),
            moves: Moves::new(&graph)?,
            attack: 0,
            wants_attack: false,
            handles: Handles {
                speed: graph.parameter_id("speed")?,
                forward: graph.parameter_id("forward")?,
                left: graph.parameter_id("left")?,
                haste: graph.parameter_id("haste")?,
                moving: graph.parameter_id("moving")?,
                stance: graph.parameter_id("stance")?,
                actions: graph.layer_id("actions")?,
                feet: FEET.iter().map(foot).collect::<Result<_>>()?,
            },
            graphs: [graph, high_guard],
        })
    }

    pub fn steer(&mut self, input: &Input, dt: f32, dummy: &Dummy) -> Result {
        let (animator, handles) = (&mut self.animator, &self.handles);
        let was_locked_on = animator.get(handles.stance) == LOCKED_ON;
        let is_locked_on = was_locked_on != input.pressed.contains(&KeyL);
        let forward = input.axis([KeyS, ArrowDown], [KeyW, ArrowUp]);
        let left = input.axis([KeyD, ArrowRight], [KeyA, ArrowLeft]);
        let is_running = input.held.contains(&ShiftLeft) && forward > 0.0;
        animator.set(
            handles.stance,
            if is_locked_on { LOCKED_ON } else { ROAMING },
        );
        animator.set(
            handles.speed,
            if is_running { RUN_SPEED } else { WALK_SPEED },
        );
        animator.set(handles.moving, forward > 0.0 && !is_locked_on);
        animator.set(handles.forward, forward);
        animator.set(handles.left, left);
        // Running attacks are quicker.
        animator.set(handles.haste, if is_running { 1.3 } else { 1.0 });
        for (key, trigger) in [
            (Space, "jump"),
            (KeyE, "wave"),
            (KeyZ, "turn left"),
            (KeyC, "turn right"),
        ] {
            if input.pressed.contains(&key) {
                animator.trigger(trigger)?;
            }
        }
        if input.pressed.contains(&KeyG) {
            self.graphs.reverse();
            animator.switch_graph(&self.graphs[0], 0.3)?;
        }
        self.placement.rotation = if is_locked_on {
            self.placement
                .rotation
                .rotate_towards(self.facing(dummy), 2.0 * TURN_RATE * dt)
        } else {
            self.placement.rotation * Quat::from_rotation_y(TURN_RATE * dt * left)
        };
        Ok(())
    }

    pub fn fight(&mut self, input: &Input, dummy: &Dummy) -> Result {
        let (facing, distance) = (self.facing(dummy), self.way_to(dummy).length());
        let actions = self.animator.layer_by_id(self.handles.actions);
        let (is_free, can_chain) = (
            actions.action().is_none(),
            actions.is_open(self.moves.combo),
        );
        let mut actions = self.animator.layer_mut_by_id(self.handles.actions);
        // A press during an attack waits for its combo window.
        self.wants_attack |= input.pressed.contains(&KeyJ);
        if input.pressed.contains(&KeyK) {
            self.wants_attack = false;
            actions.play_action(&self.moves.dodge, ActionOptions::default().with_inertia())?;
        } else if input.pressed.contains(&KeyS) {
            self.wants_attack = false;
            actions.cancel_action(0.25);
        } else if self.wants_attack && (is_free || can_chain) {
            self.wants_attack = false;
            self.attack = if is_free {
                0
            } else {
                (self.attack + 1) % self.moves.attacks.len()
            };
            let options = ActionOptions::default().with_blends(0.15, 0.2);
            actions.play_action(&self.moves.attacks[self.attack].action, options)?;
        }
        if distance < LUNGE_REACH {
            let range = facing * Vec3::Z * self.moves.attacks[self.attack].range;
            let goal = Transform::new(dummy.placement.translation - range, facing, Vec3::ONE);
            actions.warp(self.moves.lunge, self.placement.inverse() * goal);
        }
        Ok(())
    }

    pub fn advance(&mut self, dt: f32, dummy: &mut Dummy) -> Result {
        self.animator.advance(dt).apply(&mut self.placement);
        let edge = Vec3::splat(FLOOR_REACH.into());
        self.placement.translation = self.placement.translation.clamp(-edge, edge);
        self.animator.evaluate(&mut self.pose);

        let is_acting = self
            .animator
            .layer_by_id(self.handles.actions)
            .action()
            .is_some();
        for event in self.animator.events() {
            let foot = self.handles.feet.iter().find(|(id, _)| *id == event.id);
            match (event.kind, foot) {
                // Both gaits of a blend fire each step, so only the heavier counts.
                (EventKind::Custom, Some(&(_, foot))) if event.weight > 0.5 && !is_acting => {
                    let under_foot = self.pose.model_position(foot).with_y(0.0);
                    self.footprints.truncate(MOST_FOOTPRINTS - 1);
                    self.footprints
                        .push_front(self.placement * Transform::from_translation(under_foot));
                    println!("step {} at {:.2}", event.name, self.placement.translation);
                }
                (EventKind::WindowOpened, _) if event.id == self.moves.hit => {
                    let way = self.way_to(dummy);
                    if way.length() < SWORD_REACH {
                        dummy.take_hit(way.normalize_or_zero())?;
                        println!("{} hits", event.state);
                    }
                }
                (EventKind::StateChanged | EventKind::ActionStarted, _) => {
                    println!("{}: {}", event.layer, event.name);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn way_to(&self, dummy: &Dummy) -> Vec3 {
        dummy.placement.translation - self.placement.translation
    }

    fn facing(&self, dummy: &Dummy) -> Quat {
        let way = self.way_to(dummy);
        Quat::from_rotation_y(way.x.atan2(way.z))
    }
}
