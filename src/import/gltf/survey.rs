//! Adds up what a file would expand to, from its JSON alone, before anything large is allocated.

use std::collections::HashMap;

use super::accessor::Extent;
use super::animation::{ChannelTarget, channel_target};
use super::codec::meshopt;
use super::document::Document;
use super::extensions::DRACO;
use super::json::{Json, Table};
use super::nodes::instancing;
use super::scene::Scene;
use crate::import::error::Result;
use crate::import::limits::{Allowance, Limits, allowance};

const NUMBER_BYTES: u64 = 4;
/// What a morph target can take before it has any deltas, its name included.
const TARGET_BYTES: u64 = 256;

/// What the survey learns on its way.
pub(super) struct Survey {
    /// For each node, how many morph weights it has.
    pub morph_counts: Vec<usize>,
    /// For each node, whether a channel moves it.
    pub animated: Vec<bool>,
    /// The materials that the scene uses, in rising order.
    pub materials: Vec<usize>,
}

/// What one use of a mesh adds.
#[derive(Clone, Copy, Default)]
struct MeshSize {
    parts: u64,
    vertices: u64,
    bytes: u64,
}

struct Surveyor<'d, 'a, 'f> {
    document: &'d Document<'a, 'f>,
    decoded_bytes: Allowance,
    /// For each node of the scene that has GPU instances.
    instance_counts: HashMap<usize, u64>,
    survey: Survey,
}

impl Survey {
    pub fn take(document: &Document, scene: &Scene, limits: &Limits) -> Result<Self> {
        let mut surveyor = Surveyor {
            document,
            decoded_bytes: allowance!(limits, decoded_bytes),
            instance_counts: HashMap::new(),
            survey: Self {
                morph_counts: Vec::new(),
                animated: vec![false; document.nodes.len()],
                materials: Vec::new(),
            },
        };
        surveyor.morph_weights()?;
        surveyor.parts(scene, limits)?;
        surveyor.skins()?;
        surveyor.animations(limits)?;
        for compression in document.views.iter().filter_map(meshopt::compression_of) {
            surveyor.spend(meshopt::decoded_size(compression)?, compression)?;
        }
        let mut survey = surveyor.survey;
        survey.materials.sort_unstable();
        survey.materials.dedup();
        Ok(survey)
    }
}

impl Surveyor<'_, '_, '_> {
    fn spend(&self, bytes: u64, place: Json) -> Result<()> {
        let spent = self.decoded_bytes.spend(bytes);
        spent.map_err(|error| error.at(place))
    }

    fn extent(&self, reference: Json) -> Result<Extent> {
        Extent::of(self.document.accessors.follow(reference)?)
    }

    fn morph_weights(&mut self) -> Result<()> {
        let Document { meshes, nodes, .. } = self.document;
        let most_targets = |mesh: Json| {
            let mut primitives = mesh.get("primitives").items()?;
            primitives.try_fold(0, |most, primitive| {
                Ok(primitive.get("targets").items()?.count().max(most))
            })
        };
        let of_mesh: Vec<usize> = meshes.iter().map(most_targets).collect::<Result<_>>()?;
        for node in nodes.iter() {
            let mesh = node.get("mesh").present().map(|mesh| meshes.index(mesh));
            let count = mesh.transpose()?.map_or(0, |mesh| of_mesh[mesh]);
            self.spend(count as u64 * TARGET_BYTES, node)?;
            self.survey.morph_counts.push(count);
        }
        Ok(())
    }

    fn parts(&mut self, scene: &Scene, limits: &Limits) -> Result<()> {
        let document = self.document;
        let parts = allowance!(limits, parts);
        let vertices = allowance!(limits, vertices);
        let nodes = allowance!(limits, nodes);
        let own_nodes = nodes.spend(document.nodes.len() as u64);
        own_nodes.map_err(|error| error.at("nodes"))?;
        let mut sizes = vec![None; document.meshes.len()];
        for &index in &scene.nodes {
            let node = document.nodes.at(index);
            let Some(reference) = node.get("mesh").present() else {
                continue;
            };
            let mesh = document.meshes.index(reference)?;
            let size = match sizes[mesh] {
                Some(size) => size,
                None => *sizes[mesh].insert(self.mesh(document.meshes.at(mesh))?),
            };
            let instances = self.instance_count(node)?;
            self.instance_counts
                .extend(instances.map(|count| (index, count)));
            let uses = instances.unwrap_or(1);
            nodes
                .spend(instances.unwrap_or(0))
                .and_then(|()| parts.spend(size.parts.saturating_mul(uses)))
                .and_then(|()| vertices.spend(size.vertices.saturating_mul(uses)))
                .map_err(|error| error.at(reference))?;
            let weights = self.survey.morph_counts[index] as u64 * NUMBER_BYTES;
            self.spend(
                size.bytes.saturating_add(weights).saturating_mul(uses),
                reference,
            )?;
        }
        Ok(())
    }

    fn instance_count(&self, node: Json) -> Result<Option<u64>> {
        let mut most = None;
        for attribute in instancing(node).iter().flat_map(|json| json.members()) {
            most = most.max(Some(self.extent(attribute)?.count));
        }
        Ok(most)
    }

    fn mesh(&mut self, mesh: Json) -> Result<MeshSize> {
        let mut size = MeshSize::default();
        for primitive in mesh.get("primitives").items()? {
            size.parts += 1;
            let attributes = primitive.get("attributes");
            let Some(positions) = attributes.get("POSITION").set() else {
                continue;
            };
            let vertices = self.extent(positions)?.count;
            let indices = primitive.get("indices").set().map(|json| self.extent(json));
            let indices = indices.transpose()?.map_or(vertices, |extent| extent.count);
            let is_list = matches!(primitive.get("mode").integer_or(4)?, 0 | 1 | 4);
            let mut numbers = if is_list { indices } else { 3 * indices };
            let standard = attributes.members().filter(|a| !a.key().starts_with('_'));
            for attribute in standard.filter_map(Json::set) {
                numbers += self.extent(attribute)?.numbers;
            }
            for target in primitive.get("targets").items()? {
                numbers += TARGET_BYTES / NUMBER_BYTES;
                for key in ["POSITION", "NORMAL", "TANGENT"] {
                    if let Some(attribute) = target.get(key).set() {
                        numbers += self.extent(attribute)?.stored_numbers;
                    }
                }
            }
            if let Some(view) = primitive.extension(DRACO).get("bufferView").present() {
                let length = self.document.views.follow(view)?.get("byteLength");
                numbers += length.integer()? as u64 / NUMBER_BYTES;
            }
            if let Some(material) = primitive.get("material").set() {
                let material = self.document.materials.index(material)?;
                self.survey.materials.push(material);
            }
            size.vertices += vertices;
            size.bytes = size.bytes.saturating_add(numbers * NUMBER_BYTES);
        }
        Ok(size)
    }

    fn skins(&self) -> Result<()> {
        for skin in self.document.skins.iter() {
            if let Some(matrices) = skin.get("inverseBindMatrices").set() {
                self.spend(self.extent(matrices)?.numbers * NUMBER_BYTES, matrices)?;
            }
        }
        Ok(())
    }

    fn animations(&mut self, limits: &Limits) -> Result<()> {
        let channels = allowance!(limits, channels);
        for animation in self.document.animations.iter() {
            let samplers = Table::new(animation.get("samplers"), "sampler")?;
            for channel in animation.get("channels").items()? {
                let Some((node, aim)) = channel_target(self.document, channel)? else {
                    // Its keys are still read, for the clip's length and for writing it again.
                    let sampler = samplers.follow(channel.get("sampler")).ok();
                    for key in ["input", "output"] {
                        if let Some(Ok(keys)) = sampler.map(|own| self.extent(own.get(key))) {
                            self.spend(keys.numbers * NUMBER_BYTES, channel)?;
                        }
                    }
                    continue;
                };
                self.survey.animated[node] |= matches!(aim, ChannelTarget::Transform(_));
                let tracks = match aim {
                    ChannelTarget::AllWeights => self.survey.morph_counts[node].max(1),
                    _ => 1,
                };
                let copies = match aim {
                    ChannelTarget::Transform(_) | ChannelTarget::Visibility => 1,
                    _ => 1 + self.instance_counts.get(&node).unwrap_or(&0),
                };
                let added = copies.saturating_mul(tracks as u64);
                channels.spend(added).map_err(|error| error.at(channel))?;
                let sampler = samplers.follow(channel.get("sampler"))?;
                let keys = self.extent(sampler.get("input"))?.numbers;
                let values = self.extent(sampler.get("output"))?.numbers;
                self.spend(
                    copies.saturating_mul((keys + values) * NUMBER_BYTES),
                    channel,
                )?;
            }
        }
        Ok(())
    }
}
