//! `sinew drive`: steers a character over a course, and writes what happened as one clip.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sinew::glam::Vec3;
use sinew::import::printable;
use sinew::locomotion::Role;
use sinew::{Asset, Channel, Character, CharacterDef, Clip, Model, Pose, Property, Transform};

use crate::host::{self, output};
use crate::inputs::course::Course;
use crate::inputs::input::Input;
use crate::inputs::matching::Matching;
use crate::inputs::subject::Subject;

const KEYS_PER_SECOND: f32 = 60.0;

#[derive(clap::Args)]
#[command(mut_arg("animations", |option| option.num_args(1..)))]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// An idle, any gaits, and any clips that start, stop or turn, in any order
    #[arg(
        long,
        value_name = "CLIP,CLIP,...",
        value_delimiter = ',',
        conflicts_with = "match"
    )]
    gaits: Vec<String>,
    #[command(flatten)]
    matching: Matching,
    /// Play this graph file [default: the graph or the database that the file holds]
    #[arg(long, value_name = "JSON", conflicts_with = "gaits")]
    graph: Option<PathBuf>,
    /// What the stick does, and on which ground
    #[arg(long, value_name = "JSON")]
    course: PathBuf,
    /// The .glb file to write: the character, with one clip in which it moves through the world
    #[arg(short, long)]
    output: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = &arguments.output;
    ensure!(
        path.extension()
            .is_some_and(|own| own.eq_ignore_ascii_case("glb")),
        "cannot write {}: the name must end in .glb",
        path.display()
    );
    let course = Course::load(&arguments.course)?;
    let subject = arguments.input.load()?;
    host::check_destination(path, &subject.files)?;
    let (asset, definition) = if arguments.gaits.is_empty() {
        with_graph(&subject, arguments)?
    } else {
        with_gaits(&subject, &arguments.gaits).context("--gaits")?
    };
    let take = record(
        definition.model(),
        &drive(&definition, &course, asset.anatomy()?.leg_length()),
    )?;
    let glb = sinew::export::to_glb(
        &asset.with_model(
            definition
                .model()
                .clone()
                .without_clips()
                .with_clips([take])?,
        )?,
    )?;
    glb.warnings
        .iter()
        .for_each(|warning| output::report("warning", printable(warning)));
    host::write_whole(path, &subject.files, &glb.bytes)?;
    output::print(format_args!(
        "wrote {}: {} s, {} bytes",
        printable(path.display()),
        course.seconds,
        glb.bytes.len()
    ))
}

fn facing_forward(asset: Asset) -> Result<Asset> {
    Ok((asset.with_graph_file(None).without_original()).facing_forward()?)
}

/// The one that is given, or else plain matching if that is asked for, or else the file's own.
fn with_graph(subject: &Subject, arguments: &Arguments) -> Result<(Asset, CharacterDef)> {
    let Arguments {
        input,
        matching,
        graph,
        ..
    } = arguments;
    let asset = facing_forward(matching.reported_asset_of(subject, &input.stem())?)?;
    let file = match graph {
        Some(path) => Some(host::load_graph(path).with_context(|| path.display().to_string())?),
        None => subject
            .held_graph()
            .filter(|_| !matching.is_wanted())
            .transpose()?,
    };
    let builder = CharacterDef::builder(asset.clone());
    let definition = file
        .iter()
        .fold(builder, |builder, file| builder.file(file))
        .build()?;
    ensure!(
        definition.is_steered(),
        "nothing steers the character; give --gaits, --match, or a --graph that has one of those"
    );
    Ok((asset.with_database(None), definition))
}

/// It prints what each clip is taken for.
fn with_gaits(subject: &Subject, names: &[String]) -> Result<(Asset, CharacterDef)> {
    let clips = names.iter().map(|name| subject.clip(name.trim()).cloned());
    let model = subject.model.clone().without_clips();
    let model = model.with_clips(clips.collect::<Result<Vec<_>>>()?)?;
    let asset = subject.import.asset().clone().with_database(None);
    let asset = facing_forward(asset.with_model(model)?)?;
    let definition = CharacterDef::builder(asset.clone())
        .gaits(asset.model().clips())
        .build()?;
    let anatomy = asset.anatomy()?;
    for clip in asset.model().clips() {
        let role = Role::of(&anatomy, clip)?;
        output::print(format_args!("{} is {role}", printable(clip.name())))?;
    }
    Ok((asset, definition))
}

/// Each frame's pose, in the world.
fn drive(definition: &CharacterDef, course: &Course, leg_length: f32) -> Vec<Pose> {
    let mut terrain = course.terrain();
    let mut character = Character::new(
        definition,
        Transform::from_translation(terrain.under(Vec3::ZERO).0),
    );
    let skeleton = definition.model().skeleton();
    // A skinned mesh goes by its joints, wherever its own node is.
    let is_mesh_alone = |node: usize| {
        skeleton.children(node).next().is_none()
            && definition
                .model()
                .whole_skin()
                .joints()
                .iter()
                .all(|&joint| joint != node)
    };
    let roots = Vec::from_iter(
        skeleton
            .depth_first()
            .filter(|&node| skeleton.parent(node).is_none() && !is_mesh_alone(node)),
    );
    let mut has_left_ground = false;
    let frame = |key: usize| {
        let (velocity, facing) = course.stick_at((key as f32 - 0.5) / KEYS_PER_SECOND);
        character.steer(velocity, facing);
        terrain.advance(
            &mut character,
            if key == 0 {
                0.0
            } else {
                KEYS_PER_SECOND.recip()
            },
        );
        let place = character.placement().translation;
        if terrain.under(place).0.distance(place) > leg_length
            && !std::mem::replace(&mut has_left_ground, true)
        {
            let time = key as f32 / KEYS_PER_SECOND;
            output::report(
                "warning",
                format!(
                    "at {time:.1} s the ground rises or falls by more than a leg, so the character goes on at its height"
                ),
            );
        }
        let mut pose = character.pose().clone();
        roots
            .iter()
            .for_each(|&root| pose.set_local(root, character.placement() * pose.local(root)));
        pose
    };
    (0..=(course.seconds * KEYS_PER_SECOND).round().max(1.0) as usize)
        .map(frame)
        .collect()
}

/// With a channel for all that leaves the rest pose.
fn record(model: &Model, poses: &[Pose]) -> Result<Clip> {
    let (skeleton, rest) = (model.skeleton(), Pose::new(model.skeleton()));
    let times: Arc<[f32]> = (0..poses.len())
        .map(|key| key as f32 / KEYS_PER_SECOND)
        .collect();
    let mut channels = Vec::new();
    for node in 0..skeleton.node_count() {
        let has_mesh = model.parts().iter().any(|part| part.node == node);
        let morphs = (0..if has_mesh {
            rest.morph_weights(node).len()
        } else {
            0
        })
            .map(Property::MorphWeight);
        for property in [Property::Translation, Property::Rotation, Property::Scale]
            .into_iter()
            .chain(morphs)
        {
            let numbers = |pose: &Pose| match property {
                Property::Translation => pose.local(node).translation.extend(0.0).to_array(),
                Property::Rotation => pose.local(node).rotation.to_array(),
                Property::MorphWeight(target) => [pose.morph_weights(node)[target]; 4],
                _ => pose.local(node).scale.extend(0.0).to_array(),
            };
            if poses.iter().any(|pose| numbers(pose) != numbers(&rest)) {
                let values = poses
                    .iter()
                    .flat_map(|pose| numbers(pose).into_iter().take(property.width()));
                channels.push(Channel::new(
                    node,
                    property,
                    times.clone(),
                    values.collect::<Vec<_>>(),
                ));
            }
        }
    }
    Ok(Clip::new("take", skeleton, channels)?
        .with_duration(times[times.len() - 1])?
        .with_looping(false))
}
