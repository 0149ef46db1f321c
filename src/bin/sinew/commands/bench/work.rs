//! What the characters of one rig do in a frame.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use sinew::animator::{Graph, Layer, Machine, Motion, Transition};
use sinew::character::CharacterBuilder;
use sinew::detail::{Pacer, Tier};
use sinew::glam::{Quat, Vec3};
use sinew::rigging::{FootLockOptions, FootOptions};
use sinew::{
    Animator, Asset, Batch, Character, CharacterDef, Characters, Clip, Mask, Matrix3x4, Model,
    Pose, Transform,
};

use super::hair::with_hair;
use super::hillside;

pub const FRAME_SECONDS: f32 = 1.0 / 60.0;
const SECOND_CLIP_WEIGHT: f32 = 0.4;
/// The share of a clip that a seek jumps by.
const JUMP: f32 = 0.381_966;
const LOOK_LIMIT: f32 = 1.2;
const MOST_PALETTE_BYTES: usize = 2_000_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Workload {
    /// One clip, or a blend of two.
    Clips { seeks: bool },
    /// One clip through an animator and a batch, without a set.
    Animator,
    /// A state machine, a blend space and a masked layer.
    Graph,
    /// That graph, then both feet on a hillside, and a look-at.
    Game,
    /// The same in tiers of distance.
    Tiers,
    /// Those through a pacer, within a time.
    Budget(Duration),
    /// The game's frame with its feet locked too.
    Whole,
    /// Gaits or matched takes that are steered over the hillside, with their feet.
    Locomotion,
    /// One clip, and hair.
    Springs,
    /// The graph, and full-body IK with four goals.
    Reaching,
    /// Nothing but filling the palettes' memory.
    Writing,
}

pub type Frame<'a> = Box<dyn FnMut() + Send + 'a>;

/// The characters that share a model.
pub struct Population<'a> {
    pub model: &'a Model,
    /// One or two, or any number of gaits.
    pub clips: Vec<&'a Clip>,
    /// The model with a database, to be steered with in place of gaits.
    pub matched: Option<Asset>,
    pub characters: u32,
}

impl<'a> Population<'a> {
    pub fn frame(&'a self, work: Workload) -> Result<Frame<'a>> {
        match work {
            Workload::Clips { seeks: false } => {
                self.set(self.playing(CharacterDef::builder(self.model.clone())))
            }
            Workload::Clips { seeks: true } => self.seeking(),
            Workload::Animator => self.batched(),
            Workload::Graph => self.set(self.with_graph()?),
            Workload::Game => self.set(self.game()?),
            Workload::Tiers => self.set(self.game()?.detail(tiers())),
            Workload::Budget(budget) => self.within(budget),
            Workload::Whole => self.set(self.with_graph()?.feet().look_at(LOOK_LIMIT)),
            Workload::Locomotion => self.steered(),
            Workload::Springs => {
                let body = Layer::new("body", self.clips[0].name());
                self.set(
                    CharacterDef::builder(with_hair(self.model)?)
                        .graph(|graph| graph.layer(body).build()),
                )
            }
            Workload::Reaching => self.reaching(),
            Workload::Writing => {
                self.check_count()?;
                let mut palettes = vec![
                    Matrix3x4::IDENTITY;
                    self.characters as usize * self.palette_length(work)?
                ];
                Ok(Box::new(move || {
                    black_box(&mut palettes).fill(black_box(Matrix3x4::IDENTITY))
                }))
            }
        }
    }

    /// A set leaves out the joints that move no vertex.
    pub fn palette_length(&self, work: Workload) -> Result<usize> {
        Ok(match work {
            Workload::Animator | Workload::Budget(_) => self.model.whole_skin().joints().len(),
            _ => self
                .playing(CharacterDef::builder(self.model.clone()))
                .build()?
                .skin()
                .joints()
                .len(),
        })
    }

    /// Moves a phase on, and samples the clips there.
    pub fn clip_player(&self, seeks: bool) -> impl Fn(&mut f32, &mut Pose) + Sync + use<'a> {
        let first = self.clips[0];
        let second = self.clips.get(1).copied();
        let step = if seeks {
            JUMP
        } else {
            (FRAME_SECONDS / first.duration()).min(1.0)
        };
        move |phase, pose| {
            *phase += step;
            *phase -= f32::from(*phase >= 1.0);
            first.sample(*phase * first.duration(), pose);
            if let Some(second) = second {
                second.blend_into(*phase * second.duration(), SECOND_CLIP_WEIGHT, pose);
            }
        }
    }

    fn playing(&self, builder: CharacterBuilder) -> CharacterBuilder {
        let motion = match self.clips[..] {
            [first, second] => Motion::blend_1d("speed", [(0.0, first), (1.0, second)]),
            _ => self.clips[0].into(),
        };
        builder.graph(|graph| {
            graph
                .float("speed", SECOND_CLIP_WEIGHT)
                .layer(Layer::new("body", motion))
                .build()
        })
    }

    pub fn with_graph(&self) -> Result<CharacterBuilder> {
        let graph = self.graph()?;
        Ok(CharacterDef::builder(self.model.clone()).graph(|_| Ok(graph)))
    }

    fn game(&self) -> Result<CharacterBuilder> {
        let unlocked = FootLockOptions::default().with_weight(0.0);
        Ok(self
            .with_graph()?
            .feet()
            .foot_options(FootOptions::default(), unlocked)
            .look_at(LOOK_LIMIT))
    }

    /// On the hillside.
    fn spawn(&self, builder: CharacterBuilder) -> Result<(CharacterDef, Characters)> {
        self.check_count()?;
        let (definition, mut set) = (builder.build()?, Characters::new());
        for index in 0..self.characters {
            let placement = hillside::placement(index);
            let id = set.spawn(&definition, placement);
            set[id].look_at(placement.translation + hillside::LOOKED_AT);
            seek(set[id].animator_mut(), phase(index));
        }
        Ok((definition, set))
    }

    /// A frame of a set of characters, and their palettes.
    fn set(&self, builder: CharacterBuilder) -> Result<Frame<'a>> {
        let (definition, mut set) = self.spawn(builder)?;
        Ok(Box::new(move || {
            set.update(FRAME_SECONDS, Vec3::ZERO, hillside::cast);
            black_box(set.palettes(&definition));
        }))
    }

    fn seeking(&self) -> Result<Frame<'a>> {
        let (definition, mut set) =
            self.spawn(self.playing(CharacterDef::builder(self.model.clone())))?;
        let (mut phases, duration) = (
            Vec::from_iter((0..self.characters).map(phase)),
            self.clips[0].duration(),
        );
        Ok(Box::new(move || {
            for ((_, character), phase) in set.iter_mut().zip(&mut phases) {
                *phase += JUMP;
                *phase -= f32::from(*phase >= 1.0);
                character.animator_mut().seek(*phase * duration);
            }
            set.evaluate(Vec3::ZERO, hillside::cast);
            black_box(set.palettes(&definition));
        }))
    }

    /// Of the model at rest.
    fn height(&self) -> f32 {
        let rest = Pose::new(self.model.skeleton());
        self.model.exact_bounds(&rest).size().y
    }

    /// Each goes round in a circle, at its own speed from a walk to a run.
    fn steered(&self) -> Result<Frame<'a>> {
        let builder = match &self.matched {
            Some(asset) => CharacterDef::builder(asset.clone()),
            None => CharacterDef::builder(self.model.clone())
                .gaits(self.clips.iter().map(|clip| clip.name())),
        };
        let (definition, mut set) = self.spawn(builder)?;
        let height = self.height();
        let speeds =
            Vec::from_iter((0..self.characters).map(|index| height * (0.4 + phase(index))));
        let mut direction = Vec3::Z;
        Ok(Box::new(move || {
            direction = direction.rotate_y(0.5 * FRAME_SECONDS).normalize();
            for ((_, character), &speed) in set.iter_mut().zip(&speeds) {
                character.steer(direction * speed, None);
            }
            set.update(FRAME_SECONDS, Vec3::ZERO, hillside::cast);
            black_box(set.palettes(&definition));
        }))
    }

    /// Each hand goes round a circle that is partly out of its arm's reach, and each foot round a small one.
    fn reaching(&self) -> Result<Frame<'a>> {
        const LIMBS: [(&str, [f32; 3], f32); 4] = [
            ("leftHand", [0.15, 0.6, 0.3], 0.15),
            ("rightHand", [-0.15, 0.6, 0.3], 0.15),
            ("leftFoot", [0.08, 0.08, 0.1], 0.03),
            ("rightFoot", [-0.08, 0.08, -0.1], 0.03),
        ];
        let builder = (LIMBS.iter()).fold(self.with_graph()?.full_body(), |builder, &(end, ..)| {
            builder.limb(end, end)
        });
        let (definition, mut set) = self.spawn(builder)?;
        let height = self.height();
        let mut ways = Vec::from_iter(
            (0..self.characters)
                .map(|index| Vec3::Y.rotate_x(std::f32::consts::TAU * phase(index))),
        );
        let turn = Quat::from_rotation_x(FRAME_SECONDS);
        Ok(Box::new(move || {
            for ((_, character), way) in set.iter_mut().zip(&mut ways) {
                *way = (turn * *way).normalize();
                for (limb, middle, radius) in LIMBS {
                    let tilt = if middle[1] > 0.5 {
                        Quat::from_xyzw(-0.6, 0.0, 0.0, 0.8)
                    } else {
                        Quat::IDENTITY
                    };
                    let goal = Transform::new(
                        (Vec3::from(middle) + *way * radius) * height,
                        tilt,
                        Vec3::ONE,
                    );
                    _ = character.reach(limb, character.placement() * goal, 1.0);
                }
            }
            set.update(FRAME_SECONDS, Vec3::ZERO, hillside::cast);
            black_box(set.palettes(&definition));
        }))
    }

    fn within(&self, budget: Duration) -> Result<Frame<'a>> {
        let (_, set) = self.spawn(self.game()?)?;
        let mut pacer = Pacer::new(self.model, tiers())?;
        let paced = |(index, (_, character)): (usize, (_, &Character))| {
            (character.clone(), pacer.spawn(index))
        };
        let mut characters = Vec::from_iter(set.iter().enumerate().map(paced));
        let (mut palettes, mut batch) = (self.palettes()?, Batch::new(self.model.whole_skin()));
        Ok(Box::new(move || {
            let start = Instant::now();
            pacer.advance(FRAME_SECONDS);
            batch.run_parallel(
                &mut characters,
                &mut palettes,
                |(character, paced), pose| {
                    character.advance(FRAME_SECONDS);
                    pacer.pose(
                        paced,
                        character.placement().translation.length(),
                        pose,
                        |pose, turn| {
                            if turn.solves_ik {
                                character.evaluate_into(pose, 0, 0.0, hillside::cast);
                            } else {
                                character.animator().evaluate(pose);
                            }
                        },
                    );
                },
            );
            black_box(&mut palettes);
            pacer.keep_within(budget, start.elapsed());
        }))
    }

    /// A machine that stays in its 60:40 blend space while it tests its transitions, and a layer that
    /// plays the second clip on half of the nodes.
    fn graph(&self) -> Result<Graph> {
        let model = self.model;
        let first = self.clips[0];
        let second = self.clips[self.clips.len() - 1];
        let body = Machine::new()
            .state(
                "move",
                Motion::blend_1d("speed", [(0.0, first), (1.0, second)]),
            )
            .state("rest", first)
            .state("act", Motion::from(second).once())
            .transition(Transition::from_any("act").on("act"))
            .transition(Transition::new("move", "rest").when_below("speed", 0.1))
            .transition(Transition::new("rest", "move").when_above("speed", 0.1))
            .transition(Transition::new("act", "move"));
        let mut mask = Mask::none(model.skeleton());
        for node in model
            .skeleton()
            .depth_first()
            .take(model.skeleton().node_count() / 2)
        {
            mask.set_weight(node, 1.0);
        }
        let graph = Graph::builder(model)
            .float("speed", SECOND_CLIP_WEIGHT)
            .trigger("act");
        Ok(graph
            .layer(Layer::new("body", body))
            .layer(Layer::new("upper", second).masked(mask))
            .build()?)
    }

    fn batched(&self) -> Result<Frame<'a>> {
        let (mut palettes, mut batch) = (self.palettes()?, Batch::new(self.model.whole_skin()));
        let graph = Graph::builder(self.model)
            .layer(Layer::new("body", self.clips[0]))
            .build()?;
        let mut animators = vec![Animator::new(&graph); self.characters as usize];
        (0..)
            .zip(&mut animators)
            .for_each(|(index, animator)| seek(animator, phase(index)));
        Ok(Box::new(move || {
            batch.run_parallel(&mut animators, &mut palettes, |animator, pose| {
                animator.advance(FRAME_SECONDS);
                animator.evaluate(pose);
            });
            black_box(&mut palettes);
        }))
    }

    fn palettes(&self) -> Result<Vec<Matrix3x4>> {
        Ok(vec![Matrix3x4::IDENTITY; self.check_count()?])
    }

    /// Gives how many matrices the palettes have.
    fn check_count(&self) -> Result<usize> {
        let count = self.characters as usize;
        let matrices = self.model.whole_skin().joints().len();
        let most = MOST_PALETTE_BYTES / (matrices.max(1) * size_of::<Matrix3x4>());
        ensure!(
            count <= most,
            "the palettes of {count} characters need over 2 GB; this model allows {most}"
        );
        Ok(count * matrices)
    }
}

/// Steps of the golden ratio spread the phases evenly, with no two neighbours alike.
pub fn phase(index: u32) -> f32 {
    (f64::from(index) * 0.618_033_988_749_895).fract() as f32
}

pub fn seek(animator: &mut Animator, phase: f32) {
    animator.seek(phase * animator.duration());
}

fn tiers() -> [Tier; 3] {
    [
        Tier::new(10.0, 2),
        Tier::new(25.0, 4).without_ik(),
        Tier::new(50.0, 8).without_ik().without_joints_under(0.25),
    ]
}
