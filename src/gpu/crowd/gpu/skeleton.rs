//! A model's hierarchy and clips, packed as `shaders/crowd/sampling.wgsl` reads them. Keys are exact.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use super::groups::Groups;
use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::gpu::GpuError;
use crate::gpu::crowd::levels::Levels;
use crate::gpu::skinner::records::{Word, word};
use crate::pose::Pose;
use crate::skin::Skin;

/// The most matrices that a shader invocation keeps while it walks the tree.
const DEEPEST_STACK: u32 = 64;

const NONE: u32 = u32::MAX;
const LINEAR: u32 = 0;
const STEP: u32 = 1;
const CUBIC: u32 = 2;

#[derive(Debug)]
pub(super) struct GpuSkeleton {
    /// `GpuSkeleton` in the shader.
    pub words: Vec<Word>,
    pub stack: u32,
    pub has_splines: bool,
}

/// Places count the words after it, where the steps come first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    step_count: u32,
    targets: u32,
    weight_count: u32,
    switches: u32,
    groups: u32,
    group_count: u32,
    /// Each clip's table has its length, and then a channel for each step's translation, rotation
    /// and scale, for each morph weight, and for each switch.
    tables: u32,
    table_length: u32,
}

impl GpuSkeleton {
    pub fn new(levels: &Levels, groups: &Groups) -> Result<Self, GpuError> {
        let model = levels.model.model();
        let mut words = Vec::new();
        let (nodes, stack) = pack_steps(&levels.skin, &mut words);
        if stack > DEEPEST_STACK {
            return Err(GpuError::TooManyBranches {
                limit: DEEPEST_STACK,
            });
        }
        let transforms = nodes.iter().flat_map(|&node| {
            [Property::Translation, Property::Rotation, Property::Scale]
                .map(|property| (node, property))
        });
        let morphs = levels.weights.iter().map(|weight| {
            let (node, target) = model.skeleton().morph_owner(weight.slot);
            (node, Property::MorphWeight(target))
        });
        let switches = groups
            .switches
            .iter()
            .map(|switch| (switch.node, Property::Visibility));
        let sampled: Vec<_> = transforms.chain(morphs).chain(switches).collect();

        let index = |switch: Option<usize>| switch.map_or(NONE, |switch| switch as u32);
        let header = Header {
            step_count: nodes.len() as u32,
            targets: append(
                &mut words,
                levels.weights.iter().map(|weight| weight.target),
            ),
            weight_count: levels.weights.len() as u32,
            switches: append(
                &mut words,
                groups.switches.iter().map(|switch| index(switch.above)),
            ),
            groups: append(
                &mut words,
                groups.all.iter().map(|group| index(group.switch)),
            ),
            group_count: groups.all.len() as u32,
            tables: words.len() as u32,
            table_length: 1 + sampled.len() as u32,
        };
        let tables = words.len();
        let table_length = 1 + sampled.len();
        // A binding needs a word after the header, even for a model that has nothing.
        words.resize(tables + model.clips().len() * table_length + 1, [0; 4]);
        let mut packer = Packer {
            words,
            known: HashMap::new(),
            has_splines: false,
        };
        for (index, clip) in model.clips().iter().enumerate() {
            packer.pack_clip(clip, &sampled, tables + index * table_length);
        }
        packer
            .words
            .splice(..0, bytemuck::cast::<Header, [Word; 2]>(header));
        Ok(Self {
            words: packer.words,
            stack,
            has_splines: packer.has_splines,
        })
    }
}

/// Appends a word for each number, and gives the first one's place.
fn append(words: &mut Vec<Word>, numbers: impl Iterator<Item = u32>) -> u32 {
    let start = words.len() as u32;
    words.extend(numbers.map(|number| [number, 0, 0, 0]));
    start
}

/// Gives the nodes in the order of their steps, and the size of the stack. A node's last child
/// takes over its place there, so a chain of any length needs one.
fn pack_steps(skin: &Skin, words: &mut Vec<Word>) -> (Vec<usize>, u32) {
    let skeleton = &skin.skeleton;
    let walk = skin.walk();
    let mut last_child = vec![0; skeleton.node_count()];
    for (node, parent) in walk
        .iter()
        .filter_map(|&(node, _)| Some((node, skeleton.parent(node)?)))
    {
        last_child[parent] = node;
    }
    let mut places = vec![0; skeleton.node_count()];
    for (node, joints) in &walk {
        let parent = skeleton.parent(*node);
        places[*node] = parent.map_or(0, |parent| {
            places[parent] + u32::from(last_child[parent] != *node)
        });
        words.push([
            parent.map_or(NONE, |parent| places[parent]),
            places[*node],
            joints.len() as u32,
            0,
        ]);
        for &joint in joints {
            words.push([joint as u32, 0, 0, 0]);
            words.extend(skin.offsets[joint].rows.map(word));
        }
    }
    (
        walk.iter().map(|&(node, _)| node).collect(),
        places.into_iter().max().unwrap_or(0) + 1,
    )
}

struct Packer {
    words: Vec<Word>,
    /// Where each list is, so that shared times and rest values are stored once.
    known: HashMap<Vec<Word>, u32>,
    has_splines: bool,
}

impl Packer {
    fn pack_clip(&mut self, clip: &Clip, sampled: &[(usize, Property)], table: usize) {
        let keyed: HashMap<_, Channel> = clip
            .channels()
            .into_iter()
            .map(|channel| ((channel.node, channel.property), channel))
            .collect();
        let rest = Pose::new(clip.skeleton());
        self.words[table] = word([clip.duration(), 0.0, 0.0, 0.0]);
        for (entry, &(node, property)) in (table + 1..).zip(sampled) {
            let resting = match property {
                Property::Translation => rest.local(node).translation.extend(0.0).into(),
                Property::Rotation => rest.local(node).rotation.into(),
                Property::Scale => rest.local(node).scale.extend(0.0).into(),
                Property::MorphWeight(target) => [rest.morph_weights(node)[target], 0.0, 0.0, 0.0],
                Property::Visibility => [f32::from(!rest.is_hidden(node)), 0.0, 0.0, 0.0],
            };
            self.words[entry] = match keyed.get(&(node, property)) {
                None => [0, self.store(&resting, 4), 1, LINEAR],
                Some(Channel {
                    times,
                    values,
                    interpolation,
                    ..
                }) => {
                    let code = match interpolation {
                        Interpolation::Linear => LINEAR,
                        Interpolation::Step => STEP,
                        Interpolation::CubicSpline => CUBIC,
                    };
                    self.has_splines |= code == CUBIC;
                    [
                        self.store(times, 4),
                        self.store(values, property.width()),
                        times.len() as u32,
                        code,
                    ]
                }
            };
        }
    }

    /// Stores `width` numbers to a word, and gives the first word's place.
    fn store(&mut self, numbers: &[f32], width: usize) -> u32 {
        let padded =
            |some: &[f32]| word([0, 1, 2, 3].map(|index| some.get(index).copied().unwrap_or(0.0)));
        *self
            .known
            .entry(numbers.chunks(width).map(padded).collect())
            .or_insert_with_key(|list| {
                self.words.extend(list);
                (self.words.len() - list.len()) as u32
            })
    }
}
