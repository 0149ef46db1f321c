//! What the characters of one rig do in a frame.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use sinew::animator::{Graph, Layer, Machine, Motion, Transition};
use sinew::character::CharacterBuilder;
use sinew::detail::{Pacer, Tier};
use sinew::glam::Vec3;
use sinew::{Animator, Batch, CharacterDef, Characters, Clip, Mask, Matrix3x4, Model, Pose};

use super::player::{self, Player};

pub const FRAME_SECONDS: f32 = 1.0 / 60.0;
const SECOND_CLIP_WEIGHT: f32 = 0.4;
const MOST_PALETTE_BYTES: usize = 2_000_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// One clip, or a blend of two, sampled directly.
    Clips { seeks: bool },
    /// One clip through an animator.
    Animator,
    /// A state machine, a blend space and a masked layer.
    Graph,
    /// That graph, then both feet on a hillside, and a look-at.
    Game,
    /// The same in tiers of distance, and perhaps within a time.
    PacedGame { budget: Option<Duration> },
    /// That graph with all that a character's feet and look-at do, which adds a foot lock and an eased turn.
    Character,
    /// Nothing but filling the palettes' memory.
    Writing,
}

pub type Frame<'a> = Box<dyn FnMut() + Send + 'a>;

/// The characters that share a model.
pub struct Cast<'a> {
    pub model: &'a Model,
    /// One or two.
    pub clips: Vec<&'a Clip>,
    pub characters: u32,
}

impl<'a> Cast<'a> {
    pub fn frame(&'a self, work: Work) -> Result<Frame<'a>> {
        match work {
            Work::Clips { seeks } => self.batched(phase, self.clip_player(seeks)),
            Work::Animator => {
                let graph = Graph::builder(self.model)
                    .layer(Layer::new("body", self.clips[0]))
                    .build()?;
                self.set(self.definition(graph))
            }
            Work::Graph => self.set(self.definition(self.graph()?)),
            Work::Character => self.set(self.definition(self.graph()?).feet().look_at(1.2)),
            Work::Game => self.game(),
            Work::PacedGame { budget } => self.paced_game(budget),
            Work::Writing => {
                let mut palettes = self.palettes()?;
                Ok(Box::new(move || {
                    black_box(&mut palettes).fill(black_box(Matrix3x4::IDENTITY))
                }))
            }
        }
    }

    /// Moves a phase on, and samples the clips there.
    pub fn clip_player(&self, seeks: bool) -> impl Fn(&mut f32, &mut Pose) + Sync + use<'a> {
        let first = self.clips[0];
        let second = self.clips.get(1).copied();
        let step = if seeks {
            0.381_966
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

    fn definition(&self, graph: Graph) -> CharacterBuilder {
        CharacterDef::builder(self.model.clone()).graph(|_| Ok(graph))
    }

    /// A frame of a set of characters on the hillside, and their palettes.
    fn set(&self, builder: CharacterBuilder) -> Result<Frame<'a>> {
        self.check_count()?;
        let (definition, mut set) = (builder.build()?, Characters::new());
        for index in 0..self.characters {
            let id = set.spawn(&definition, player::placement(index));
            set[id].look_at(player::LOOKED_AT);
            *set[id].animator_mut() = animator(definition.graph(), index);
        }
        Ok(Box::new(move || {
            set.update(FRAME_SECONDS, Vec3::ZERO, player::cast);
            black_box(set.palettes(&definition));
        }))
    }

    fn game(&self) -> Result<Frame<'a>> {
        let graph = self.graph()?;
        let player = Player::new(self.model)?;
        self.batched(
            |index| (animator(&graph, index), player.at(index)),
            |(animator, player), pose| {
                animator.advance(FRAME_SECONDS);
                animator.evaluate(pose);
                player.solve(pose, FRAME_SECONDS);
            },
        )
    }

    fn paced_game(&self, budget: Option<Duration>) -> Result<Frame<'a>> {
        let graph = self.graph()?;
        let player = Player::new(self.model)?;
        let tiers = [
            Tier::new(10.0, 2),
            Tier::new(25.0, 4).without_ik(),
            Tier::new(50.0, 8).without_ik().without_joints_under(0.25),
        ];
        // This refuses too many characters, so it comes before they are made.
        let mut palettes = self.palettes()?;
        let mut pacer = Pacer::new(self.model, tiers)?;
        // They stand evenly on a disc around the camera, so 5,000 reach 85 m.
        let spawn = |(index, animator)| {
            (
                animator,
                player.at(index),
                pacer.spawn(index as usize),
                1.2 * (index as f32).sqrt(),
            )
        };
        let animators = Vec::from_iter((0..self.characters).map(|index| animator(&graph, index)));
        let mut characters = Vec::from_iter((0..).zip(animators).map(spawn));
        let mut batch = Batch::new(self.model.whole_skin());
        Ok(Box::new(move || {
            let start = Instant::now();
            pacer.advance(FRAME_SECONDS);
            batch.run_parallel(
                &mut characters,
                &mut palettes,
                |(animator, player, paced, distance), pose| {
                    animator.advance(FRAME_SECONDS);
                    pacer.pose(paced, *distance, pose, |pose, turn| {
                        animator.evaluate(pose);
                        if turn.solves_ik {
                            player.solve(pose, turn.seconds);
                        }
                    });
                },
            );
            black_box(&mut palettes);
            if let Some(budget) = budget {
                pacer.keep_within(budget, start.elapsed());
            }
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

    /// A frame in which `animate` poses each of the characters that `spawn` makes.
    fn batched<C: Send + 'a>(
        &self,
        spawn: impl Fn(u32) -> C,
        animate: impl Fn(&mut C, &mut Pose) + Send + Sync + 'a,
    ) -> Result<Frame<'a>> {
        let mut palettes = self.palettes()?;
        let mut batch = Batch::new(self.model.whole_skin());
        let mut characters: Vec<C> = (0..self.characters).map(spawn).collect();
        Ok(Box::new(move || {
            batch.run_parallel(&mut characters, &mut palettes, &animate);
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

fn animator(graph: &Graph, index: u32) -> Animator {
    let mut animator = Animator::new(graph);
    animator.seek(phase(index) * animator.duration());
    animator
}
