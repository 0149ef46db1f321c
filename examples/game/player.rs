//! The player: keys become parameters and actions, and events become footprints and hits.

use std::collections::VecDeque;

use sinew::animator::{ActionOptions, EventKind};
use sinew::glam::{Quat, Vec3};
use sinew::{Character, Transform};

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
/// In the order of a combo, each with how far from its target its lunge should end.
const ATTACKS: [(&str, f32); 2] = [("slash", 1.08), ("thrust", 1.14)];

pub struct Player {
    pub character: Character,
    pub footprints: VecDeque<Transform>,
    /// Which of the moves' definitions is in use.
    guard: usize,
    moves: Moves,
    /// The index of the last attack that was started.
    attack: usize,
    wants_attack: bool,
}

impl Player {
    pub fn new(moves: Moves) -> Self {
        Self {
            character: Character::new(&moves.definitions[0], Transform::IDENTITY),
            footprints: VecDeque::new(),
            guard: 0,
            moves,
            attack: 0,
            wants_attack: false,
        }
    }

    /// Goes on with a graph that was just saved.
    pub fn learn(&mut self, moves: Moves) -> Result {
        self.character
            .redefine(&moves.definitions[self.guard], 0.2)?;
        self.moves = moves;
        Ok(())
    }

    pub fn steer(&mut self, input: &Input, dt: f32, dummy: &Dummy) -> Result {
        let animator = self.character.animator_mut();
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
            self.character
                .redefine(&moves.definitions[self.guard], 0.3)?;
        }
        let mut placement = self.character.placement();
        placement.rotation = if is_locked_on {
            placement
                .rotation
                .rotate_towards(self.facing(dummy), 2.0 * TURN_RATE * dt)
        } else {
            placement.rotation * Quat::from_rotation_y(TURN_RATE * dt * left)
        };
        let edge = Vec3::splat(FLOOR_REACH.into());
        placement.translation = placement.translation.clamp(-edge, edge);
        self.character.set_placement(placement);
        Ok(())
    }

    pub fn fight(&mut self, input: &Input, dummy: &Dummy) -> Result {
        let facing = self.facing(dummy);
        let distance = self.way_to(dummy).length();
        let graph = self.moves.definitions[self.guard].graph();
        let animator = self.character.animator_mut();
        let actions = animator.layer_by_id(self.moves.actions);
        let is_free = actions.action().is_none();
        let can_chain = actions.is_open(self.moves.combo);
        let mut actions = animator.layer_mut_by_id(self.moves.actions);
        // A press during an attack waits for its combo window.
        self.wants_attack |= input.pressed.contains(&KeyJ);
        if input.pressed.contains(&KeyK) {
            self.wants_attack = false;
            actions.play_action(
                &graph.action("dodge")?,
                ActionOptions::default().with_inertia(),
            )?;
        } else if input.pressed.contains(&KeyS) {
            self.wants_attack = false;
            actions.cancel_action(0.25);
        } else if self.wants_attack && (is_free || can_chain) {
            self.wants_attack = false;
            self.attack = if is_free {
                0
            } else {
                (self.attack + 1) % ATTACKS.len()
            };
            let options = ActionOptions::default().with_blends(0.15, 0.2);
            actions.play_action(&graph.action(ATTACKS[self.attack].0)?, options)?;
        }
        let range = facing * Vec3::Z * ATTACKS[self.attack].1;
        let goal = Transform::new(dummy.position() - range, facing, Vec3::ONE);
        Ok(self
            .character
            .set_warp_target("lunge", (distance < LUNGE_REACH).then_some(goal))?)
    }

    pub fn advance(&mut self, dt: f32, dummy: &mut Dummy) -> Result {
        self.character.update(dt, |_| None);
        let (animator, placement) = (self.character.animator(), self.character.placement());
        let is_acting = animator.layer_by_id(self.moves.actions).action().is_some();
        for event in animator.events() {
            let foot = self.moves.feet.iter().find(|(id, _)| *id == event.id);
            match (event.kind, foot) {
                // Both gaits of a blend fire each step, so only the heavier counts.
                (EventKind::Custom, Some(&(_, foot))) if event.weight > 0.5 && !is_acting => {
                    let under_foot = self.character.pose().model_position(foot).with_y(0.0);
                    self.footprints.truncate(MOST_FOOTPRINTS - 1);
                    self.footprints
                        .push_front(placement * Transform::from_translation(under_foot));
                    println!("step {} at {:.2}", event.name, placement.translation);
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
        dummy.position() - self.character.placement().translation
    }

    fn facing(&self, dummy: &Dummy) -> Quat {
        let way = self.way_to(dummy);
        Quat::from_rotation_y(way.x.atan2(way.z))
    }
}
