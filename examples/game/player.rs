//! The player: keys become parameters and actions, and events become footprints and hits.

use std::collections::VecDeque;

use sinew::animator::{ActionOptions, EventKind};
use sinew::glam::{Quat, Vec3};
use sinew::{Animator, Model, Pose, Transform};

use crate::FLOOR_REACH;
use crate::dummy::Dummy;
use crate::graph::{LOCKED_ON, Moves, ROAMING};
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
    /// Which of the moves' graphs is in use.
    guard: usize,
    moves: Moves,
    /// The index of the last attack that was started.
    attack: usize,
    wants_attack: bool,
}

impl Player {
    pub fn new(model: &Model, moves: Moves) -> Self {
        Self {
            pose: Pose::new(model.skeleton()),
            placement: Transform::IDENTITY,
            footprints: VecDeque::new(),
            animator: Animator::new(&moves.graphs[0]),
            guard: 0,
            moves,
            attack: 0,
            wants_attack: false,
        }
    }

    /// Goes on with a graph that was just saved, whose handles may be new.
    pub fn learn(&mut self, moves: Moves) -> Result {
        self.animator.switch_graph(&moves.graphs[self.guard], 0.2)?;
        self.moves = moves;
        Ok(())
    }

    pub fn steer(&mut self, input: &Input, dt: f32, dummy: &Dummy) -> Result {
        let animator = &mut self.animator;
        let moves = &self.moves;
        let was_locked_on = animator.get(moves.stance) == LOCKED_ON;
        let is_locked_on = was_locked_on != input.pressed.contains(&KeyL);
        let forward = input.axis([KeyS, ArrowDown], [KeyW, ArrowUp]);
        let left = input.axis([KeyD, ArrowRight], [KeyA, ArrowLeft]);
        let is_running = input.held.contains(&ShiftLeft) && forward > 0.0;
        animator.set(moves.stance, if is_locked_on { LOCKED_ON } else { ROAMING });
        animator.set(moves.speed, if is_running { RUN_SPEED } else { WALK_SPEED });
        animator.set(moves.moving, forward > 0.0 && !is_locked_on);
        animator.set(moves.forward, forward);
        animator.set(moves.left, left);
        // Running attacks are quicker.
        animator.set(moves.haste, if is_running { 1.3 } else { 1.0 });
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
            self.guard = 1 - self.guard;
            animator.switch_graph(&moves.graphs[self.guard], 0.3)?;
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
        let facing = self.facing(dummy);
        let distance = self.way_to(dummy).length();
        let actions = self.animator.layer_by_id(self.moves.actions);
        let is_free = actions.action().is_none();
        let can_chain = actions.is_open(self.moves.combo);
        let mut actions = self.animator.layer_mut_by_id(self.moves.actions);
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
            .layer_by_id(self.moves.actions)
            .action()
            .is_some();
        for event in self.animator.events() {
            let foot = self.moves.feet.iter().find(|(id, _)| *id == event.id);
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
