//! `sinew info`: what a file holds.

use std::collections::BTreeMap;
use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::Serialize;
use sinew::import::printable;
use sinew::locomotion::Database;
use sinew::mesh::Topology;
use sinew::{ModelPose, Part, Pose};

use crate::host::output;
use crate::inputs::compression::CompressibleInput;
use crate::inputs::subject::Subject;
use crate::stage::framing;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: CompressibleInput,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print which joints are a humanoid's bones or a creature's chains, as JSON to edit and give to --bone-map
    #[arg(long)]
    bones: bool,
}

#[derive(Serialize)]
struct Info<'a> {
    generator: Option<&'a str>,
    extensions: &'a [String],
    scenes: usize,
    nodes: usize,
    /// Of the rest pose.
    size: [f32; 3],
    vertices: usize,
    triangles: usize,
    materials: usize,
    palette_matrices: usize,
    skins: Vec<SkinInfo>,
    primitives: Vec<PrimitiveInfo<'a>>,
    clips: Vec<ClipInfo<'a>>,
    expressions: Vec<String>,
    gaze: bool,
    constraints: usize,
    spring_joints: usize,
    /// Whether it holds a graph file.
    graph: bool,
    /// What a game can name in that: its states, parameters, actions, sockets and limbs.
    names: BTreeMap<&'static str, Vec<String>>,
    matching: Option<MatchingInfo<'a>>,
    /// A VRM avatar's name, authors and licence.
    meta: Vec<MetaInfo>,
}

#[derive(Serialize)]
struct MatchingInfo<'a> {
    takes: Vec<TakeInfo<'a>>,
    gaps: Vec<String>,
}

#[derive(Serialize)]
struct TakeInfo<'a> {
    name: &'a str,
    tag: Option<&'a str>,
    /// The start and the end of each part that can be played.
    usable: Vec<[f32; 2]>,
}

#[derive(Serialize)]
struct MetaInfo {
    key: String,
    value: String,
}

#[derive(Serialize)]
struct SkinInfo {
    joints: usize,
}

#[derive(Serialize)]
struct PrimitiveInfo<'a> {
    node: usize,
    name: &'a str,
    primitive: usize,
    /// At rest.
    visible: bool,
    skin: Option<usize>,
    vertices: usize,
    triangles: usize,
    material: &'a str,
    morph_targets: Vec<&'a str>,
}

#[derive(Serialize)]
struct ClipInfo<'a> {
    index: usize,
    name: &'a str,
    duration: f32,
    channels: usize,
    bytes: usize,
    /// Frames a second.
    rate: Option<f32>,
    loops: Option<bool>,
    events: Vec<EventInfo<'a>>,
    windows: Vec<WindowInfo<'a>>,
    curves: Vec<CurveInfo<'a>>,
}

#[derive(Serialize)]
struct CurveInfo<'a> {
    name: &'a str,
    /// Times and values.
    keys: &'a [(f32, f32)],
}

#[derive(Serialize)]
struct EventInfo<'a> {
    name: &'a str,
    time: f32,
}

#[derive(Serialize)]
struct WindowInfo<'a> {
    name: &'a str,
    start: f32,
    end: f32,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let character = arguments.input.load()?;
    if arguments.bones {
        let anatomy = character.import.anatomy().map_err(|error| {
            anyhow!(r#"{error}. A file for --bone-map reads {{"sinew_bones": 2, "bones": {{"leftHand": "JOINT"}}}} for a person"#)
        })?;
        return output::print_json_text(&anatomy.to_json());
    }
    let info = Info::new(&character);
    if arguments.json {
        output::print_json(&info)
    } else {
        output::print(info.to_string().trim_end())
    }
}

impl<'a> Info<'a> {
    fn new(character: &'a Subject) -> Self {
        let model = &character.model;
        let rest = ModelPose::new(&Pose::new(model.skeleton()));
        let primitive = |part: &'a Part| {
            let mesh = part.mesh.data();
            PrimitiveInfo {
                node: part.node,
                name: model.skeleton().name(part.node),
                primitive: part.primitive,
                visible: rest.is_visible(part.node),
                skin: part.skin,
                vertices: mesh.positions.len(),
                triangles: if mesh.topology == Topology::Triangles {
                    mesh.indices.len() / 3
                } else {
                    0
                },
                material: &mesh.material.name,
                morph_targets: mesh
                    .morph_targets
                    .iter()
                    .map(|target| target.name.as_str())
                    .collect(),
            }
        };
        let primitives: Vec<_> = model.parts().iter().map(primitive).collect();
        let materials: HashSet<_> = model
            .parts()
            .iter()
            .map(|part| Arc::as_ptr(&part.mesh.data().material))
            .collect();
        let clips = model
            .clips()
            .iter()
            .enumerate()
            .map(|(index, clip)| ClipInfo {
                index,
                name: clip.name(),
                duration: clip.duration(),
                channels: clip.channels().len(),
                bytes: clip.memory_size(),
                rate: clip.frame_rate(),
                loops: clip.is_looping(),
                events: clip
                    .events()
                    .map(|(time, name)| EventInfo { name, time })
                    .collect(),
                curves: clip
                    .curves()
                    .map(|(name, curve)| CurveInfo {
                        name,
                        keys: curve.keys(),
                    })
                    .collect(),
                windows: (clip.windows())
                    .map(|(seconds, name)| WindowInfo {
                        name,
                        start: seconds.start,
                        end: seconds.end,
                    })
                    .collect(),
            });
        let avatar = character.import.avatar();
        Self {
            generator: character.import.generator(),
            extensions: character.import.extensions(),
            scenes: character.import.scene_count(),
            nodes: character.import.scene_nodes().len(),
            size: framing::pose_bounds(model, &Pose::new(model.skeleton()))
                .size()
                .into(),
            vertices: primitives.iter().map(|primitive| primitive.vertices).sum(),
            triangles: primitives.iter().map(|primitive| primitive.triangles).sum(),
            materials: materials.len(),
            palette_matrices: model.whole_skin().joints().len(),
            skins: model
                .skins()
                .iter()
                .map(|skin| SkinInfo {
                    joints: skin.joints().len(),
                })
                .collect(),
            primitives,
            clips: clips.collect(),
            expressions: avatar
                .expressions()
                .map(|expression| expression.name().to_owned())
                .collect(),
            gaze: avatar.has_gaze(),
            constraints: avatar.constraints().nodes().len(),
            spring_joints: avatar.springs().joints().len(),
            graph: character.held_graph().is_some(),
            names: names_in_graph(character).unwrap_or_default(),
            matching: character.import.asset().database().map(MatchingInfo::new),
            meta: avatar
                .meta()
                .map(|(key, value)| MetaInfo {
                    key: key.to_owned(),
                    value: value.to_owned(),
                })
                .collect(),
        }
    }
}

impl fmt::Display for Info<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height, depth] = self.size;
        let joints: Vec<String> = self
            .skins
            .iter()
            .map(|skin| skin.joints.to_string())
            .collect();
        let follows = [
            (usize::from(self.gaze), "the gaze".to_owned()),
            (
                self.constraints,
                output::counted(self.constraints, "constraint"),
            ),
            (
                self.spring_joints,
                output::counted(self.spring_joints, "spring joint"),
            ),
        ];
        let follows = Vec::from_iter(
            follows
                .into_iter()
                .filter(|&(count, _)| count > 0)
                .map(|(_, text)| text),
        );
        let rows = [
            ("generator", self.generator.unwrap_or_default().to_owned()),
            ("extensions", self.extensions.join(", ")),
            ("scenes", self.scenes.to_string()),
            ("nodes", self.nodes.to_string()),
            ("joints", joints.join(" + ")),
            (
                "size",
                format!("{width:.3} wide, {height:.3} high, {depth:.3} deep"),
            ),
            ("vertices", self.vertices.to_string()),
            ("triangles", self.triangles.to_string()),
            ("materials", self.materials.to_string()),
            ("face", self.expressions.join(", ")),
            ("solved", follows.join(", ")),
            (
                "graph",
                if self.graph { "held in the file" } else { "" }.to_owned(),
            ),
        ];
        let names = (self.names.iter()).map(|(&kind, names)| (kind, names.join(", ")));
        for (label, value) in rows
            .into_iter()
            .chain(names)
            .filter(|(_, value)| !value.is_empty())
        {
            writeln!(f, "{label:<11}{}", printable(value))?;
        }
        if !self.meta.is_empty() {
            writeln!(f, "\nauthors and licence")?;
        }
        for MetaInfo { key, value } in &self.meta {
            writeln!(f, "  {:<31} {}", printable(key), printable(value))?;
        }
        if !self.primitives.is_empty() {
            writeln!(f, "\n node  vertices  skin  morphs  mesh (material)")?;
        }
        for PrimitiveInfo {
            node,
            name,
            visible,
            skin,
            vertices,
            material,
            morph_targets,
            ..
        } in &self.primitives
        {
            let skin = skin.map_or_else(|| "-".to_owned(), |skin| skin.to_string());
            let morphs = morph_targets.len();
            let name = printable(name);
            let material = printable(material);
            let hidden = if *visible { "" } else { ", hidden at rest" };
            writeln!(
                f,
                "{node:>5}{vertices:>10}{skin:>6}{morphs:>8}  {name} ({material}){hidden}"
            )?;
        }
        writeln!(
            f,
            "\n{}",
            if self.clips.is_empty() {
                "no clips"
            } else {
                " clip   seconds      fps  channels     bytes  name"
            }
        )?;
        self.clips.iter().try_for_each(|clip| write!(f, "{clip}"))?;
        self.matching.iter().try_for_each(|own| write!(f, "{own}"))
    }
}

impl<'a> MatchingInfo<'a> {
    fn new(database: &'a Database) -> Self {
        let takes = database.takes().map(|take| TakeInfo {
            name: take.name,
            tag: take.tag,
            usable: take.usable.iter().map(|own| [own.start, own.end]).collect(),
        });
        Self {
            takes: takes.collect(),
            gaps: database.gaps(),
        }
    }
}

impl fmt::Display for MatchingInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n   usable s  parts  take that is matched (tag)")?;
        for TakeInfo { name, tag, usable } in &self.takes {
            let seconds = usable
                .iter()
                .fold(0.0, |sum, [start, end]| sum + end - start);
            let tag = tag.map_or(String::new(), |tag| format!(" ({tag})"));
            let name = printable(format!("{name}{tag}"));
            writeln!(f, "{seconds:>11.1}{:>7}  {name}", usable.len())?;
        }
        (self.gaps.iter()).try_for_each(|gap| writeln!(f, "{:20}{}", "", printable(gap)))
    }
}

impl fmt::Display for ClipInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            index,
            duration,
            channels,
            bytes,
            ..
        } = self;
        let rate = self.rate.map_or("-".to_owned(), |rate| {
            ((100.0 * rate).round() / 100.0).to_string()
        });
        let repeat = self
            .loops
            .map_or("", |loops| if loops { " (loops)" } else { " (plays once)" });
        let name = printable(self.name);
        writeln!(
            f,
            "{index:>5}{duration:>10.3}{rate:>9}{channels:>10}{bytes:>10}  {name}{repeat}"
        )?;
        for EventInfo { name, time } in &self.events {
            writeln!(f, "{:48}event {} at {time:.3}", "", printable(name))?;
        }
        for WindowInfo { name, start, end } in &self.windows {
            writeln!(
                f,
                "{:48}window {} from {start:.3} to {end:.3}",
                "",
                printable(name)
            )?;
        }
        for CurveInfo { name, keys } in &self.curves {
            writeln!(
                f,
                "{:48}curve {} of {} keys",
                "",
                printable(name),
                keys.len()
            )?;
        }
        Ok(())
    }
}

fn names_in_graph(character: &Subject) -> Option<BTreeMap<&'static str, Vec<String>>> {
    let file = character.held_graph()?.ok()?;
    let definition = sinew::CharacterDef::builder(character.import.clone())
        .file(&file)
        .build()
        .ok()?;
    let outline = definition.graph().outline();
    let states = outline.layers.iter().flat_map(|layer| &layer.states);
    Some(BTreeMap::from([
        ("states", states.map(|own| own.name.clone()).collect()),
        (
            "parameters",
            outline.parameters.into_iter().map(|own| own.name).collect(),
        ),
        (
            "actions",
            outline.actions.into_iter().map(|own| own.name).collect(),
        ),
        ("sockets", definition.sockets().map(str::to_owned).collect()),
        ("limbs", definition.limbs().map(str::to_owned).collect()),
    ]))
}
