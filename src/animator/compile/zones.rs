//! Cutting a layer into zones, so that a transition can blend some joints sooner than others.

use std::num::NonZeroU8;

use crate::animator::describe::Transition;
use crate::animator::describe::description::Description;
use crate::animator::graph::compiled::CompiledGraph;
use crate::error::{Error, require};
use crate::pose::Mask;
use crate::tasks::RegionId;

/// While such a fade runs, the layer's clips are sampled once for each zone.
const MOST_ZONES: usize = 16;

/// For each zone, its share of a transition's time.
type Profile = Box<[f32]>;

/// For each of a layer's profiles, the share of the transition's length that each node takes.
#[derive(Default)]
pub(super) struct Profiles(Vec<Vec<f32>>);

impl Profiles {
    /// Gives the number, from 1, of the transition's profile, if it has quicker joints.
    pub fn add(
        &mut self,
        description: &Description,
        place: &str,
        transition: &Transition,
    ) -> Result<Option<NonZeroU8>, Error> {
        if transition.joint_times.is_empty() {
            return Ok(None);
        }
        let length = transition.blend.seconds;
        let mut shares = vec![1.0; description.skeleton().node_count()];
        for &(ref top, seconds) in &transition.joint_times {
            require!(
                (0.0..=length).contains(&seconds) && length > 0.0,
                place,
                "a joint's time must be from 0 to the transition's {length} seconds; give the transition the longest"
            );
            for node in description.names.subtree(top, place)? {
                shares[node] = seconds / length;
            }
        }
        let index = self
            .0
            .iter()
            .position(|known| *known == shares)
            .unwrap_or_else(|| {
                self.0.push(shares);
                self.0.len() - 1
            });
        let too_many = |_| {
            Error::invalid(
                place,
                "its layer has over 255 different sets of joints' times",
            )
        };
        u8::try_from(index + 1)
            .map(NonZeroU8::new)
            .map_err(too_many)
    }

    /// Gives the zones of a layer with this mask, and each profile by zone.
    pub fn into_zones(
        self,
        graph: &mut CompiledGraph,
        place: &str,
        mask: Option<&Mask>,
    ) -> Result<(Vec<RegionId>, Vec<Profile>), Error> {
        // Each zone's first node, and its mask.
        let mut zones: Vec<(usize, Mask)> = Vec::new();
        for node in graph.skeleton.depth_first().filter(|_| !self.0.is_empty()) {
            let weight = mask.map_or(1.0, |mask| mask.weight(node));
            if weight == 0.0 {
                continue;
            }
            let is_alike = |&(other, _): &(usize, Mask)| {
                self.0.iter().all(|shares| shares[other] == shares[node])
            };
            let zone = zones.iter().position(is_alike).unwrap_or(zones.len());
            require!(
                zone < MOST_ZONES,
                place,
                "its transitions' joint times cut it into over {MOST_ZONES} parts"
            );
            if zone == zones.len() {
                zones.push((node, Mask::none(&graph.skeleton)));
            }
            zones[zone].1.set_weight(node, weight);
        }
        let by_zone = |shares: &Vec<f32>| zones.iter().map(|&(node, _)| shares[node]).collect();
        let profiles = self.0.iter().map(by_zone).collect();
        Ok((
            zones
                .into_iter()
                .map(|(_, mask)| graph.add_region(mask))
                .collect(),
            profiles,
        ))
    }
}
