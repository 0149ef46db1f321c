//! What the peers must agree on: two fighters, and how a tick of their inputs moves them.

use std::hash::{DefaultHasher, Hash, Hasher};

use sinew::animator::{Action, ActionOptions, EventId, EventKind};
use sinew::glam::{Quat, Vec3};
use sinew::rigging::{SpringChain, SpringOptions, Springs};
use sinew::{Animator, Error, Graph, Model, Pose, Transform};

const TICK: f32 = 1.0 / 60.0;
/// From the attacker's hand to the other's chest, in metres.
const SWORD_REACH: f32 = 1.1;

/// What a player holds during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Input {
    #[default]
    Stand,
    Walk,
    Run,
    Circle,
    Jump,
    Attack,
    Dodge,
}

struct Fighter {
    animator: Animator,
    /// Lets the free arm swing.
    springs: Springs,
    placement: Transform,
    hits_taken: u32,
    pose: Pose,
}

/// One fighter at the start of a tick, as it is kept for a rollback and sent to a late peer.
#[derive(Clone, PartialEq)]
pub struct SavedFighter {
    pub animator: Vec<u8>,
    springs: Vec<u8>,
    placement: Transform,
    pub hits_taken: u32,
}

pub type Saved = [SavedFighter; 2];

pub struct World {
    fighters: [Fighter; 2],
    slash: Action,
    dodge: Action,
    flinch: Action,
    hit: EventId,
    lunge: EventId,
    hand: usize,
    chest: usize,
}

impl World {
    /// Each peer loads its own character and graph.
    pub fn new() -> Result<Self, Error> {
        let model = sinew::import::mannequin().into_model();
        let graph = Graph::from_json(&model, include_str!("../../assets/mannequin.graph.json"))?;
        Ok(Self {
            fighters: [
                Fighter::new(&model, &graph, -2.0)?,
                Fighter::new(&model, &graph, 2.0)?,
            ],
            slash: graph.action("slash")?,
            dodge: graph.action("dodge")?,
            flinch: graph.action("flinch")?,
            hit: graph.event_id("hit")?,
            lunge: graph.event_id("lunge")?,
            hand: model.skeleton().find("hand.R")?,
            chest: model.skeleton().find("chest")?,
        })
    }

    pub fn tick(&mut self, inputs: [Input; 2]) -> Result<(), Error> {
        for (own, input) in inputs.into_iter().enumerate() {
            self.obey(own, input)?;
            self.fighters[own].advance();
        }
        for own in 0..2 {
            let [attacker, target] = [&self.fighters[own], &self.fighters[1 - own]];
            let strikes = attacker
                .animator
                .events()
                .any(|event| event.kind == EventKind::WindowOpened && event.id == self.hit);
            if strikes
                && attacker
                    .position(self.hand)
                    .distance(target.position(self.chest))
                    < SWORD_REACH
            {
                let target = &mut self.fighters[1 - own];
                target.hits_taken += 1;
                target
                    .animator
                    .layer_mut("flinch")?
                    .play_action(&self.flinch, ActionOptions::default())?;
            }
        }
        Ok(())
    }

    pub fn save(&self) -> Saved {
        self.fighters.each_ref().map(|fighter| {
            let mut animator = Vec::new();
            let mut springs = Vec::new();
            fighter.animator.save(&mut animator);
            fighter.springs.save(&mut springs);
            SavedFighter {
                animator,
                springs,
                placement: fighter.placement,
                hits_taken: fighter.hits_taken,
            }
        })
    }

    pub fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        for (fighter, saved) in self.fighters.iter_mut().zip(saved) {
            fighter.animator.restore(&saved.animator)?;
            fighter.springs.restore(&saved.springs)?;
            fighter.placement = saved.placement;
            fighter.hits_taken = saved.hits_taken;
        }
        Ok(())
    }

    /// Of all that is saved, and of where every joint is in the world.
    pub fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (fighter, saved) in self.fighters.iter().zip(self.save()) {
            (saved.animator, saved.springs, saved.hits_taken).hash(&mut hasher);
            for node in 0..fighter.pose.skeleton().node_count() {
                fighter
                    .position(node)
                    .to_array()
                    .map(f32::to_bits)
                    .hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    fn obey(&mut self, own: usize, input: Input) -> Result<(), Error> {
        let other = self.fighters[1 - own].placement.translation;
        let Fighter {
            animator,
            placement,
            ..
        } = &mut self.fighters[own];
        // The standard library's `atan2` differs between platforms, and glam's functions need not.
        let way = (other - placement.translation).with_y(0.0);
        let facing = Quat::from_rotation_y(
            Vec3::Z
                .angle_between(way.normalize_or(Vec3::Z))
                .copysign(way.x),
        );
        placement.rotation = placement.rotation.rotate_towards(facing, 4.0 * TICK);

        animator.set_bool(
            "moving",
            matches!(input, Input::Walk | Input::Run) && way.length() > 1.2,
        )?;
        animator.set_float("speed", if input == Input::Run { 3.5 } else { 1.25 })?;
        animator.set_int("stance", (input == Input::Circle).into())?;
        animator.set_float("left", (input == Input::Circle).into())?;
        if input == Input::Jump && animator.state() != "jump" {
            animator.trigger("jump")?;
        }
        let is_free = animator.layer("actions")?.action().is_none();
        let mut actions = animator.layer_mut("actions")?;
        match input {
            Input::Attack if is_free => {
                actions.play_action(&self.slash, ActionOptions::default())?
            }
            Input::Dodge if is_free => {
                actions.play_action(&self.dodge, ActionOptions::default().with_inertia())?
            }
            _ => {}
        }
        if way.length() < 3.0 {
            let goal = Transform::new(other - facing * Vec3::Z, facing, Vec3::ONE);
            actions.warp(self.lunge, placement.inverse() * goal);
        }
        Ok(())
    }
}

impl Fighter {
    fn new(model: &Model, graph: &Graph, z: f32) -> Result<Self, Error> {
        let arm = SpringChain::new(["forearm.L", "hand.L"], SpringOptions::default());
        Ok(Self {
            animator: Animator::new(graph),
            springs: Springs::new(model.skeleton(), [arm])?,
            placement: Transform::from_translation(Vec3::Z * z),
            hits_taken: 0,
            pose: Pose::new(model.skeleton()),
        })
    }

    fn advance(&mut self) {
        self.animator.advance(TICK).apply(&mut self.placement);
        self.animator.evaluate(&mut self.pose);
        self.springs.update(&mut self.pose, self.placement, TICK);
    }

    fn position(&self, node: usize) -> Vec3 {
        self.placement
            .transform_point(self.pose.model_position(node))
    }
}
