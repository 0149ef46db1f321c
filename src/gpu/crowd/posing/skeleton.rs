//! A model's hierarchy, clips and masks, packed as `shaders/crowd/keys.wgsl` reads them.

use bytemuck::{Pod, Zeroable};

use super::groups::Groups;
use super::source::Source;
use super::tables::Tables;
use crate::clip::Property;
use crate::clip::stored::StoredKeys;
use crate::gpu::GpuError;
use crate::gpu::crowd::levels::Levels;
use crate::gpu::skinner::records::{Word, word};
use crate::pose::Mask;
use crate::skin::Skin;

/// The most matrices that a shader invocation keeps while it walks the tree.
const DEEPEST_STACK: u32 = 64;

const NONE: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct GpuSkeleton {
    /// `Rig` in the shader.
    pub words: Vec<Word>,
    pub stack: u32,
    pub has_splines: bool,
    pub has_packed_keys: bool,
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
    /// Each mask has a weight for each of those channels, four to a word.
    masks: u32,
    mask_length: u32,
    padding: [u32; 2],
}

impl GpuSkeleton {
    pub fn new(levels: &Levels, groups: &Groups, source: &Source<'_>) -> Result<Self, GpuError> {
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
            masks: append_masks(&mut words, source, sampled.iter().map(|&(node, _)| node)),
            mask_length: sampled.len().div_ceil(4) as u32,
            tables: words.len() as u32,
            table_length: 1 + sampled.len() as u32,
            padding: [0; 2],
        };
        let mut tables = Tables::new(words, &sampled, source.clips.len() + 1);
        for clip in &source.clips {
            tables.add(clip.skeleton(), clip.duration(), &clip.stored_keys());
        }
        tables.add(source.skeleton, 0.0, &StoredKeys::default());
        tables
            .words
            .splice(..0, bytemuck::cast::<Header, [Word; 3]>(header));
        Ok(Self {
            words: tables.words,
            stack,
            has_splines: tables.has_splines,
            has_packed_keys: tables.has_packed_keys,
        })
    }
}

/// Gives the first one's place.
fn append_masks(
    words: &mut Vec<Word>,
    source: &Source<'_>,
    nodes: impl Iterator<Item = usize> + Clone,
) -> u32 {
    let start = words.len() as u32;
    for mask in [&Mask::all(source.skeleton)]
        .into_iter()
        .chain(source.masks.iter().copied())
    {
        let mut weights = Vec::from_iter(nodes.clone().map(|node| mask.weight(node)));
        weights.resize(weights.len().next_multiple_of(4), 0.0);
        words.extend(weights.as_chunks::<4>().0.iter().copied().map(word));
    }
    start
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
