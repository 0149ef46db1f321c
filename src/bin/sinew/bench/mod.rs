//! `sinew bench`: whole frames of many characters, through the public API.

mod gpu;

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sinew::animator::{Graph, Layer, Machine, Motion, Transition};
use sinew::mesh::SkinnedVertices;
use sinew::{Animator, Batch, Clip, InstructionSet, Mask, Matrix3x4, Model, ModelPose, Pose};

use crate::compression::CompressibleInput;
use crate::crowd::Formation;
use crate::output;

const FRAME_SECONDS: f32 = 1.0 / 60.0;
const SECOND_CLIP_WEIGHT: f32 = 0.4;
const WARM_UP_FRAMES: usize = 3;
const MEASURED_FRAMES: std::ops::Range<usize> = 10..100_000;
const MEASURED_TIME: Duration = Duration::from_secs(1);
/// Frames of fewer characters than this are timed several at once, to outlast the clock's cost.
const CHARACTERS_PER_TIMING: usize = 200;
const MOST_PALETTE_BYTES: usize = 2_000_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: CompressibleInput,
    /// The clip, by name or index; give two to blend them 60:40 [default: the first clip]
    #[arg(long = "clip", value_name = "CLIP")]
    clips: Vec<String>,
    /// How many characters to pose in each frame
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    characters: u32,
    /// How many threads share the work
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// Jump to an unrelated time in every frame
    #[arg(long)]
    seek: bool,
    /// Time an animator: a state machine with a blend space of the two clips, under a masked layer
    #[arg(long, conflicts_with = "seek")]
    graph: bool,
    /// Time whole rendered frames on each GPU path, with all threads
    #[arg(long, conflicts_with_all = ["seek", "graph", "threads"])]
    gpu: bool,
    /// Time the skinning of one character's vertices on the CPU, in place of posing
    #[arg(long, conflicts_with_all = ["graph", "gpu", "seek", "threads", "characters"])]
    skin: bool,
    /// Time only the sampling and blending, and write no palettes
    #[arg(long, conflicts_with_all = ["graph", "gpu", "skin", "threads", "characters"])]
    sample: bool,
    /// The vector instructions to use, such as avx2 [default: the best available]
    #[arg(long, value_parser = parse_instruction_set)]
    simd: Option<InstructionSet>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    characters: u32,
    threads: u16,
    simd: &'static str,
    palette_matrices: usize,
    ns_per_character: Timing,
}

#[derive(Serialize)]
struct Timing {
    min: f64,
    median: f64,
}

fn parse_instruction_set(name: &str) -> Result<InstructionSet, String> {
    InstructionSet::available()
        .find(|set| set.name() == name)
        .ok_or_else(|| {
            let names: Vec<_> = InstructionSet::available()
                .map(InstructionSet::name)
                .collect();
            format!("this processor has {}", names.join(", "))
        })
}

pub fn run(arguments: &Arguments) -> Result<()> {
    ensure!(
        arguments.clips.len() <= 2,
        "give --clip once, or twice for a blend"
    );
    let character = arguments.input.load()?;
    let model = &character.model;
    let mut clips: Vec<&Clip> = arguments
        .clips
        .iter()
        .map(|wanted| character.clip(wanted))
        .collect::<Result<_>>()?;
    if clips.is_empty() {
        clips.push(
            &model.clips()[character
                .default_clip_index()
                .context("the file has no clips to play")?],
        );
    }
    if let Some(set) = arguments.simd {
        set.activate();
    }

    if arguments.gpu {
        let clip = arguments
            .clips
            .first()
            .map(|wanted| character.clip_index(wanted))
            .transpose()?;
        ensure!(
            i64::from(arguments.characters) <= Formation::MOST,
            "a crowd has at most {} characters",
            Formation::MOST
        );
        let report = gpu::measure(model, arguments.characters, clip)?;
        return if arguments.json {
            output::print_json(&report)
        } else {
            output::print(report)
        };
    }

    // Steps of the golden ratio spread the phases evenly, with no two neighbours alike.
    let phase = |index: u32| (f64::from(index) * 0.618_033_988_749_895).fract() as f32;
    let step = if arguments.seek {
        0.381_966
    } else {
        (FRAME_SECONDS / clips[0].duration()).min(1.0)
    };
    let play_clips = |phase: &mut f32, pose: &mut Pose| {
        *phase += step;
        *phase -= f32::from(*phase >= 1.0);
        clips[0].sample(*phase * clips[0].duration(), pose);
        if let Some(second) = clips.get(1) {
            second.blend_into(*phase * second.duration(), SECOND_CLIP_WEIGHT, pose);
        }
    };
    let timing = if arguments.graph {
        let graph = typical_graph(model, [clips[0], clips[clips.len() - 1]])?;
        let spawn = |index: u32| {
            let mut animator = Animator::new(&graph);
            animator.seek(phase(index) * animator.duration());
            animator
        };
        measure(arguments, model, spawn, |animator, pose| {
            animator.advance(FRAME_SECONDS);
            animator.evaluate(pose);
        })?
    } else if arguments.sample {
        let mut phases: Vec<f32> = (0..arguments.characters).map(phase).collect();
        let mut pose = Pose::new(model.skeleton());
        time(phases.len(), || {
            for phase in &mut phases {
                play_clips(phase, black_box(&mut pose));
            }
        })
    } else if arguments.skin {
        measure_skinning(model, clips[0])
    } else {
        measure(arguments, model, phase, play_clips)?
    };

    let report = Report {
        characters: if arguments.skin {
            1
        } else {
            arguments.characters
        },
        threads: arguments.threads,
        simd: InstructionSet::active().name(),
        palette_matrices: model.whole_skin().joints().len(),
        ns_per_character: timing,
    };
    if arguments.json {
        return output::print_json(&report);
    }
    let Report {
        characters,
        threads,
        simd,
        palette_matrices,
        ns_per_character: Timing { min, median },
    } = report;
    output::print(format_args!(
        "characters {characters}, matrices each {palette_matrices}, threads {threads}, {simd}\n\
         {min:.0} ns a character at best, {median:.0} ns median; {:.3} ms a frame",
        median * f64::from(characters) / 1e6
    ))
}

/// A machine that stays in its 60:40 blend space while it tests its transitions, and a layer that
/// plays the second clip on half of the nodes.
fn typical_graph(model: &Model, [first, second]: [&Clip; 2]) -> Result<Graph> {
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

/// Times frames in which `animate` poses each of the characters that `spawn` makes.
fn measure<C: Send>(
    arguments: &Arguments,
    model: &Model,
    spawn: impl Fn(u32) -> C,
    animate: impl Fn(&mut C, &mut Pose) + Sync,
) -> Result<Timing> {
    let count = arguments.characters as usize;
    let matrices = model.whole_skin().joints().len();
    let most = MOST_PALETTE_BYTES / (matrices.max(1) * size_of::<Matrix3x4>());
    ensure!(
        count <= most,
        "the palettes of {count} characters need over 2 GB; this model allows {most}"
    );
    let mut characters: Vec<C> = (0..arguments.characters).map(spawn).collect();
    let mut palettes = vec![Matrix3x4::IDENTITY; count * matrices];
    let mut batch = Batch::new(model.whole_skin());
    let repeats = CHARACTERS_PER_TIMING.div_ceil(count);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.into())
        .build()?;
    Ok(pool.install(|| {
        time(repeats * count, || {
            for _ in 0..repeats {
                batch.run_parallel(&mut characters, &mut palettes, &animate);
                black_box(&mut palettes);
            }
        })
    }))
}

fn measure_skinning(model: &Model, clip: &Clip) -> Timing {
    let pose = crate::input::posed(model, Some(clip), 0.5 * clip.duration());
    let (palette, mut skinned) = (
        model.whole_skin().palette(&ModelPose::new(&pose)),
        SkinnedVertices::default(),
    );
    time(1, || {
        for (index, part) in model.parts().iter().enumerate() {
            part.mesh.skin(
                &palette[model.palette_range(index)],
                pose.morph_weights(part.node),
                &mut skinned,
            );
            black_box(&mut skinned);
        }
    })
}

/// The nanoseconds that `work` takes for each of its `characters`.
fn time(characters: usize, mut work: impl FnMut()) -> Timing {
    (0..WARM_UP_FRAMES).for_each(|_| work());
    let (mut times, began) = (Vec::with_capacity(MEASURED_FRAMES.end), Instant::now());
    while times.len() < MEASURED_FRAMES.start
        || (times.len() < MEASURED_FRAMES.end && began.elapsed() < MEASURED_TIME)
    {
        let start = Instant::now();
        work();
        times.push(start.elapsed().as_secs_f64() * 1e9 / characters as f64);
    }
    times.sort_by(f64::total_cmp);
    Timing {
        min: times[0],
        median: times[times.len() / 2],
    }
}
