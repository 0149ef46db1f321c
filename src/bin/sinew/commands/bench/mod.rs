//! `sinew bench`: whole frames of many characters, through the public API.

mod gpu;
mod hair;
mod hillside;
mod timestamps;
mod timing;
mod townsfolk;
mod work;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sinew::locomotion::propose_gaits;
use sinew::mesh::SkinnedVertices;
use sinew::{Clip, InstructionSet, Model, ModelPose, Pose};
use timing::{Timing, time, time_frames};
use work::{Population, Workload, phase};

use crate::host::output;
use crate::inputs::compression::CompressibleInput;
use crate::inputs::input::Input;
use crate::inputs::matching::Matching;
use crate::inputs::subject::Subject;
use crate::stage::crowd::Formation;

const OTHER_THAN_GAME: [&str; 7] = [
    "seek", "graph", "animator", "write", "gpu", "skin", "sample",
];

#[derive(clap::Args)]
#[command(
    mut_arg("animations", |option| option.num_args(1..)),
    mut_arg("match", |option| option
        .help("As --locomotion, matching among the file's database, the clips of --animations, or those that --match=CLIP names")
        .conflicts_with_all(OTHER_THAN_GAME)
        .conflicts_with_all(["game", "whole", "locomotion", "springs", "clips", "others"]))
)]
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
    /// Time a game's frame: that graph, both feet placed on a hillside, and a look-at
    #[arg(long, conflicts_with_all = ["seek", "graph", "gpu", "skin", "sample"])]
    game: bool,
    /// As --game, with the feet locked too
    #[arg(long, conflicts_with = "game", conflicts_with_all = OTHER_THAN_GAME)]
    whole: bool,
    /// Time gaits that are steered over the hillside, with their feet: the clips named, or else those proposed
    #[arg(long, conflicts_with_all = ["game", "whole"], conflicts_with_all = OTHER_THAN_GAME)]
    locomotion: bool,
    #[command(flatten)]
    matching: Matching,
    /// Time one clip and 41 joints of hair, which collide with the head and the back
    #[arg(long, conflicts_with_all = ["game", "whole", "locomotion"], conflicts_with_all = OTHER_THAN_GAME)]
    springs: bool,
    /// Time that graph with full-body IK, for both hands and both feet, on goals that the trunk must help with
    #[arg(long, conflicts_with_all = ["game", "whole", "locomotion", "springs", "match"], conflicts_with_all = OTHER_THAN_GAME)]
    reach: bool,
    /// With --game, pose far characters less often, and without IK or small joints; the first 70 are near
    #[arg(long, requires = "game", conflicts_with_all = OTHER_THAN_GAME)]
    tiers: bool,
    /// With --tiers, lengthen their intervals until a frame takes this long
    #[arg(
        long,
        value_name = "MICROSECONDS",
        requires = "tiers", conflicts_with = "others", conflicts_with_all = OTHER_THAN_GAME
    )]
    budget: Option<u64>,
    /// Time one clip played through an animator and a batch, without a set
    #[arg(long, conflicts_with_all = ["seek", "graph", "game", "gpu", "skin", "sample"])]
    animator: bool,
    /// Time only the filling of the palettes' memory, which no posing can beat
    #[arg(long, conflicts_with_all = ["seek", "graph", "game", "animator", "gpu", "skin", "sample", "threads"])]
    write: bool,
    /// Share the characters with another rig, which plays its first clip or this one; may be repeated
    #[arg(long = "with", value_name = "FILE[#CLIP]", conflicts_with_all = ["gpu", "skin", "sample"])]
    others: Vec<String>,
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
    /// With several rigs, the mean for a character.
    palette_matrices: usize,
    ns_per_character: Timing,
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
        arguments.clips.len() <= 2 || arguments.locomotion,
        "give --clip once, or twice for a blend"
    );
    let character = arguments.input.load()?;
    let model = &character.model;
    let clips = if arguments.locomotion && arguments.clips.is_empty() {
        propose_gaits(
            character.import.anatomy().context("--locomotion")?,
            model.clips(),
        )
    } else {
        chosen_clips(&character, &arguments.clips)?
    };
    ensure!(
        !clips.is_empty(),
        "the file has no gaits; name them with --clip"
    );
    let matched = (arguments.matching.is_wanted())
        .then(|| arguments.matching.reported_asset_of(&character, ""));
    let cast = Population {
        matched: matched.transpose()?,
        model,
        clips,
        characters: arguments.characters,
    };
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
        let report = gpu::measure(
            model,
            arguments.characters,
            clip,
            &townsfolk::Townsfolk::new(&cast, arguments.input.is_mannequin())?,
        )?;
        return if arguments.json {
            output::print_json(&report)
        } else {
            output::print(report)
        };
    }

    let mut palette_matrices = model.whole_skin().joints().len();
    let timing = if arguments.sample {
        let mut phases: Vec<f32> = (0..arguments.characters).map(phase).collect();
        let mut pose = Pose::new(model.skeleton());
        let play = cast.clip_player(arguments.seek);
        time(phases.len(), || {
            for phase in &mut phases {
                play(phase, black_box(&mut pose));
            }
        })
    } else if arguments.skin {
        measure_skinning(model, cast.clips[0])
    } else {
        let others = load_others(&arguments.others)?;
        let casts = shared_out(cast, &others)?;
        let matrices = |cast: &Population| {
            Ok(cast.characters as usize * cast.palette_length(work_of(arguments))?)
        };
        palette_matrices =
            casts.iter().map(matrices).sum::<Result<usize>>()? / arguments.characters as usize;
        measure_frames(arguments, &casts)?
    };

    let frame_microseconds = timing.median * f64::from(arguments.characters) / 1e3;
    if let Some(budget) = arguments
        .budget
        .filter(|&budget| frame_microseconds > 1.05 * budget as f64)
    {
        output::report(
            "warning",
            format_args!(
                "the median frame took {frame_microseconds:.0} µs, over the budget of {budget}"
            ),
        );
    }
    let report = Report {
        characters: if arguments.skin {
            1
        } else {
            arguments.characters
        },
        threads: arguments.threads,
        simd: InstructionSet::active().name(),
        palette_matrices,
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

fn chosen_clips<'a>(character: &'a Subject, wanted: &[String]) -> Result<Vec<&'a Clip>> {
    if wanted.is_empty() {
        let first = character
            .default_clip_index()
            .context("the file has no clips to play")?;
        return Ok(vec![&character.model.clips()[first]]);
    }
    wanted.iter().map(|wanted| character.clip(wanted)).collect()
}

/// A rig from `--with`.
struct Other<'a> {
    argument: &'a str,
    character: Subject,
    clip: Option<String>,
}

fn load_others<'a>(arguments: &'a [String]) -> Result<Vec<Other<'a>>> {
    let load = |argument: &'a String| {
        let (file, clip) = argument
            .rsplit_once('#')
            .map_or((&**argument, None), |(file, clip)| {
                (file, Some(clip.to_owned()))
            });
        let character = Input::of_file(PathBuf::from(file)).load()?;
        Ok(Other {
            argument,
            character,
            clip,
        })
    };
    arguments.iter().map(load).collect()
}

/// Shares the first rig's characters evenly among all.
fn shared_out<'a>(first: Population<'a>, others: &'a [Other]) -> Result<Vec<Population<'a>>> {
    let characters = first.characters;
    let mut casts = vec![first];
    for Other {
        argument,
        character,
        clip,
    } in others
    {
        casts.push(Population {
            model: &character.model,
            clips: chosen_clips(character, clip.as_slice())
                .with_context(|| format!("--with {argument}"))?,
            matched: None,
            characters: 0,
        });
    }
    let rigs = casts.len() as u32;
    for (index, cast) in (0..).zip(&mut casts) {
        cast.characters = characters / rigs + u32::from(index < characters % rigs);
    }
    Ok(casts)
}

fn work_of(arguments: &Arguments) -> Workload {
    let named = [
        (
            arguments.tiers,
            arguments.budget.map_or(Workload::Tiers, |budget| {
                Workload::Budget(Duration::from_micros(budget))
            }),
        ),
        (arguments.game, Workload::Game),
        (arguments.whole, Workload::Whole),
        (
            arguments.locomotion || arguments.matching.is_wanted(),
            Workload::Locomotion,
        ),
        (arguments.springs, Workload::Springs),
        (arguments.reach, Workload::Reaching),
        (arguments.graph, Workload::Graph),
        (arguments.animator, Workload::Animator),
        (arguments.write, Workload::Writing),
    ];
    let work = named
        .into_iter()
        .find_map(|(is_named, work)| is_named.then_some(work));
    work.unwrap_or(Workload::Clips {
        seeks: arguments.seek,
    })
}

fn measure_frames(arguments: &Arguments, casts: &[Population<'_>]) -> Result<Timing> {
    let work = work_of(arguments);
    let mut frames = casts
        .iter()
        .map(|cast| cast.frame(work))
        .collect::<Result<Vec<_>>>()?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.into())
        .build()?;
    Ok(pool.install(|| {
        time_frames(arguments.characters as usize, || {
            frames.iter_mut().for_each(|frame| frame())
        })
    }))
}

fn measure_skinning(model: &Model, clip: &Clip) -> Timing {
    let pose = crate::inputs::input::posed(model, Some(clip), 0.5 * clip.duration());
    let palette = model.whole_skin().palette(&ModelPose::new(&pose));
    let mut skinned = SkinnedVertices::default();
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
