//! What the characters of one rig do in a frame.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use sinew::animator::{Graph, Layer, Machine, Motion, Transition};
use sinew::glam::Vec3;
use sinew::retarget::Humanoid;
use sinew::rigging::{Aim, FootPlacement, GroundHit, TwoBone};
use sinew::{Animator, Batch, Clip, Mask, Matrix3x4, Model, Pose, Ray, Transform};

pub const FRAME_SECONDS: f32 = 1.0 / 60.0;
const SECOND_CLIP_WEIGHT: f32 = 0.4;
const MOST_PALETTE_BYTES: usize = 2_000_000_000;
/// The ground is the plane through the origin with this normal.
const HILLSIDE: Vec3 = Vec3::new(-0.2, 1.0, -0.1);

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
        let play = |animator: &mut Animator, pose: &mut Pose| {
            animator.advance(FRAME_SECONDS);
            animator.evaluate(pose);
        };
        match work {
            Work::Clips { seeks } => self.batched(phase, self.clip_player(seeks)),
            Work::Animator => {
                let graph = Graph::builder(self.model)
                    .layer(Layer::new("body", self.clips[0]))
                    .build()?;
                self.batched(|index| animator(&graph, index), play)
            }
            Work::Graph => {
                let graph = self.graph()?;
                self.batched(|index| animator(&graph, index), play)
            }
            Work::Game => self.game(),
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
        let (first, second) = (self.clips[0], self.clips.get(1).copied());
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

    fn game(&self) -> Result<Frame<'a>> {
        let (skeleton, graph) = (self.model.skeleton(), self.graph()?);
        let humanoid = Humanoid::detect(self.model).context("--game needs a humanoid")?;
        let bone = |name: &str| {
            humanoid
                .node(name)
                .with_context(|| format!("--game needs a {name}"))
        };
        let leg = |foot: &str| anyhow::Ok(TwoBone::ending_at(skeleton, bone(foot)?)?);
        let feet = FootPlacement::new(
            skeleton,
            bone("hips")?,
            [leg("leftFoot")?, leg("rightFoot")?],
        )?;
        let gaze = Aim::new(
            skeleton,
            [(bone("upperChest")?, 0.3), (bone("head")?, 0.7)],
            humanoid.forward(),
        )?;
        let cast = |ray: Ray| Some(GroundHit::new(on_the_ground(ray.origin), HILLSIDE));
        let spawn = |index: u32| {
            let place = on_the_ground(Vec3::new(
                (index % 32) as f32,
                0.0,
                (index / 32 % 32) as f32,
            ));
            (
                animator(&graph, index),
                feet.clone(),
                Transform::from_translation(place),
            )
        };
        self.batched(spawn, move |(animator, feet, placement), pose| {
            animator.advance(FRAME_SECONDS);
            animator.evaluate(pose);
            feet.solve(pose, *placement, FRAME_SECONDS, Default::default(), cast);
            let target = Vec3::new(16.0, 8.0, 50.0) - placement.translation;
            gaze.solve(pose, target, Default::default());
        })
    }

    /// A machine that stays in its 60:40 blend space while it tests its transitions, and a layer that
    /// plays the second clip on half of the nodes.
    fn graph(&self) -> Result<Graph> {
        let (model, first, second) = (self.model, self.clips[0], self.clips[self.clips.len() - 1]);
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
        let (mut palettes, mut batch) = (self.palettes()?, Batch::new(self.model.whole_skin()));
        let mut characters: Vec<C> = (0..self.characters).map(spawn).collect();
        Ok(Box::new(move || {
            batch.run_parallel(&mut characters, &mut palettes, &animate);
            black_box(&mut palettes);
        }))
    }

    fn palettes(&self) -> Result<Vec<Matrix3x4>> {
        let (count, matrices) = (
            self.characters as usize,
            self.model.whole_skin().joints().len(),
        );
        let most = MOST_PALETTE_BYTES / (matrices.max(1) * size_of::<Matrix3x4>());
        ensure!(
            count <= most,
            "the palettes of {count} characters need over 2 GB; this model allows {most}"
        );
        Ok(vec![Matrix3x4::IDENTITY; count * matrices])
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

fn on_the_ground(point: Vec3) -> Vec3 {
    point.with_y(point.y - point.dot(HILLSIDE) / HILLSIDE.y)
}
