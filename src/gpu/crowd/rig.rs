//! A model's hierarchy and clips, packed as `shaders/crowd.wgsl` reads them. Keys are exact.

use std::collections::HashMap;

use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::gpu::GpuError;
use crate::gpu::skinner::geometry::{Word, word};
use crate::model::Model;
use crate::skin::Skin;

/// The most matrices that a shader invocation keeps while it walks the tree.
const DEEPEST_STACK: u32 = 64;

#[derive(Debug)]
pub(super) struct Rig {
    pub words: Vec<Word>,
    /// The shader's `steps`, `step_count`, `channels`, `channels_per_clip` and `targets`.
    pub places: [u32; 5],
    pub stack: u32,
}

impl Rig {
    /// `weights` are the morph weights to sample: each one's place in a pose, and its target.
    pub fn new(model: &Model, weights: &[(usize, u32)]) -> Result<Self, GpuError> {
        let mut words = Vec::new();
        let (nodes, stack) = pack_steps(model.whole_skin(), &mut words);
        if stack > DEEPEST_STACK {
            return Err(GpuError::TooManyBranches {
                limit: DEEPEST_STACK,
            });
        }
        let targets = words.len();
        words.extend(weights.iter().map(|&(_, target)| [target, 0, 0, 0]));

        let properties = nodes.iter().flat_map(|&node| {
            [Property::Translation, Property::Rotation, Property::Scale]
                .map(|property| (node, property))
        });
        let morphs = weights
            .iter()
            .map(|&(place, _)| model.skeleton().morph_owner(place));
        let sampled: Vec<_> = properties
            .chain(morphs.map(|(node, target)| (node, Property::MorphWeight(target))))
            .collect();
        let (tables, table_length) = (words.len(), 1 + sampled.len());
        words.resize(tables + model.clips().len() * table_length, [0; 4]);
        let mut packer = Packer {
            words,
            known: HashMap::new(),
        };
        for (index, clip) in model.clips().iter().enumerate() {
            packer.pack_clip(clip, &sampled, tables + index * table_length);
        }
        Ok(Self {
            words: packer.words,
            places: [0, nodes.len(), tables, table_length, targets].map(|place| place as u32),
            stack,
        })
    }
}

/// Gives the nodes in the order of their steps, and the size of the stack. A node's last child
/// takes over its place there, so a chain of any length needs one.
fn pack_steps(skin: &Skin, words: &mut Vec<Word>) -> (Vec<usize>, u32) {
    let (skeleton, walk) = (&skin.skeleton, skin.walk());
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
            parent.map_or(u32::MAX, |parent| places[parent]),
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
}

impl Packer {
    fn pack_clip(&mut self, clip: &Clip, sampled: &[(usize, Property)], table: usize) {
        let keyed: HashMap<_, Channel> = clip
            .channels()
            .into_iter()
            .map(|channel| ((channel.node, channel.property), channel))
            .collect();
        let rest = crate::pose::Pose::new(clip.skeleton());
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
                None => [0, self.store(&resting, 4), 1, 0],
                Some(Channel {
                    times,
                    values,
                    interpolation,
                    ..
                }) => {
                    let code = [Interpolation::Linear, Interpolation::Step]
                        .iter()
                        .take_while(|known| *known != interpolation)
                        .count();
                    [
                        self.store(times, 4),
                        self.store(values, property.width()),
                        times.len() as u32,
                        code as u32,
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
