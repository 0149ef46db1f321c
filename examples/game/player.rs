//! The player: keys become steering and actions, and events become footprints and hits.

use std::collections::VecDeque;

use sinew::animator::EventKind;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::{Character, Transform};

use crate::FLOOR_REACH;
use crate::dummy::Dummy;
use crate::graph::Moves;
use crate::window::KeyCode::*;
use crate::window::{Input, Result};

const WALK_SPEED: f32 = 1.25;
const RUN_SPEED: f32 = 3.5;
const ELBOW_ROOM: f32 = 0.8;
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

    pub fn steer(&mut self, input: &Input, dummy: &Dummy) -> Result {
        let animator = self.character.animator_mut();
        let is_locked_on = animator.get(self.moves.is_locked_on) != input.pressed.contains(&KeyL);
        let is_running = input.held.contains(&ShiftLeft);
        animator.set(self.moves.is_locked_on, is_locked_on);
        // Running attacks are quicker.
        animator.set(self.moves.haste, if is_running { 1.3 } else { 1.0 });
        for (key, trigger) in [(Space, "jump"), (KeyE, "wave")] {
            if input.pressed.contains(&key) {
                animator.trigger(trigger)?;
            }
        }
        if input.pressed.contains(&KeyG) {
            self.guard = 1 - self.guard;
            self.character
                .redefine(&self.moves.definitions[self.guard], 0.3)?;
        }
        // The camera looks along +x.
        let stick = Vec3::new(
            input.axis([KeyS, ArrowDown], [KeyW, ArrowUp]),
            0.0,
            input.axis([KeyA, ArrowLeft], [KeyD, ArrowRight]),
        );
        let velocity = stick.normalize_or_zero() * if is_running { RUN_SPEED } else { WALK_SPEED };
        self.character
            .steer(velocity, is_locked_on.then(|| self.way_to(dummy)));
        Ok(())
    }

    pub fn fight(&mut self, input: &Input, dummy: &Dummy) -> Result {
        let facing = self.facing(dummy);
        let distance = self.way_to(dummy).length();
        let animator = self.character.animator_mut();
        let actions = animator.layer_by_id(self.moves.actions);
        let is_free = actions.action().is_none();
        let can_chain = actions.is_open(self.moves.combo);
        // A press during an attack waits for its combo window.
        self.wants_attack |= input.pressed.contains(&KeyJ);
        if input.pressed.contains(&KeyK) {
            self.wants_attack = false;
            animator.perform("dodge")?;
        } else if input.pressed.contains(&KeyC) {
            self.wants_attack = false;
            animator
                .layer_mut_by_id(self.moves.actions)
                .cancel_action(0.25);
        } else if self.wants_attack && (is_free || can_chain) {
            self.wants_attack = false;
            self.attack = if is_free {
                0
            } else {
                (self.attack + 1) % ATTACKS.len()
            };
            animator.perform(ATTACKS[self.attack].0)?;
        }
        let range = facing * Vec3::Z * ATTACKS[self.attack].1;
        let goal = Transform::new(dummy.position() - range, facing, Vec3::ONE);
        Ok(self
            .character
            .set_warp_target("lunge", (distance < LUNGE_REACH).then_some(goal))?)
    }

    pub fn advance(&mut self, dt: f32, dummy: &mut Dummy) -> Result {
        self.character.advance(dt);
        self.collide(dummy);
        self.character.evaluate(|_| None);
        for event in self.character.animator().events() {
            let side = self.moves.footfalls.iter().position(|&id| id == event.id);
            match (
                event.kind,
                side.and_then(|side| self.character.feet().nth(side)),
            ) {
                (EventKind::Custom, Some(foot)) => {
                    let way = (foot.tip - foot.heel).with_y(0.0);
                    let heading = Quat::from_rotation_y(way.x.atan2(way.z));
                    self.footprints.truncate(MOST_FOOTPRINTS - 1);
                    self.footprints.push_front(Transform::new(
                        foot.heel.with_y(0.0),
                        heading,
                        Vec3::ONE,
                    ));
                    println!("step {} at {:.2}", event.name, foot.heel);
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

    /// The dummy and the floor's edge are walls, which the player stops at or slides along.
    fn collide(&mut self, dummy: &Dummy) {
        let (way, edge) = (self.way_to(dummy), DVec3::splat(FLOOR_REACH.into()));
        let push = -way.normalize_or_zero() * (ELBOW_ROOM - way.length()).max(0.0);
        self.character
            .set_position((self.character.position() + push.as_dvec3()).clamp(-edge, edge));
    }

    fn way_to(&self, dummy: &Dummy) -> Vec3 {
        dummy.position() - self.character.placement().translation
    }

    fn facing(&self, dummy: &Dummy) -> Quat {
        let way = self.way_to(dummy);
        Quat::from_rotation_y(way.x.atan2(way.z))
    }
}
