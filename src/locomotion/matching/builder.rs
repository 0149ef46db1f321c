//! Choosing the takes of a database, and checking them.

use std::collections::HashSet;

use super::database::Database;
use super::features::{Bone, GROUPS, MOST_BONES, Weights};
use super::measuring::{Measurer, SHORTEST};
use super::oddness::judge;
use super::reversal::walks_to_reverse;
use super::stack::MOST_SEGMENTS;
use super::store::{HEAVIEST, LONGEST, MOST_TAGS, PLACE, Store, Take};
use crate::anatomy::{Humanoid, bones};
use crate::clip::Clip;
use crate::error::{Error, find_name, require};
use crate::locomotion::body::Body;
use crate::retarget::Mirror;

type Progress<'a> = dyn FnMut(&str, usize, usize) + 'a;

/// The description of a [`Database`].
#[must_use]
pub struct DatabaseBuilder<'a> {
    humanoid: &'a Humanoid,
    takes: Vec<(&'a Clip, Option<String>)>,
    tags: Vec<String>,
    weights: Vec<(String, f32)>,
    mirrors: bool,
    progress: Box<Progress<'a>>,
}

impl Database {
    /// Starts to describe a database of this humanoid's clips.
    pub fn builder(humanoid: &Humanoid) -> DatabaseBuilder<'_> {
        DatabaseBuilder {
            humanoid,
            takes: Vec::new(),
            tags: Vec::new(),
            weights: Vec::new(),
            mirrors: true,
            progress: Box::new(|_, _, _| ()),
        }
    }
}

impl<'a> DatabaseBuilder<'a> {
    /// Adds takes without a tag. They may be raw captures or a game's loops, and travel or be in place.
    pub fn takes(mut self, clips: impl IntoIterator<Item = &'a Clip>) -> Self {
        (self.takes).extend(clips.into_iter().map(|clip| (clip, None)));
        self
    }

    /// Adds takes that are played only by a [state](crate::animator::Motion::matching) that names this tag.
    pub fn tagged(mut self, tag: &str, clips: impl IntoIterator<Item = &'a Clip>) -> Self {
        (self.takes).extend(clips.into_iter().map(|clip| (clip, Some(tag.to_owned()))));
        self.tags.push(tag.to_owned());
        self
    }

    /// Scales the cost of `feet`, `hips`, `path` or `facing`, which is 1 by default. The name of a humanoid's bone, such as
    /// `leftHand`, adds that bone and its opposite to what is matched.
    pub fn weight(mut self, feature: &str, weight: f32) -> Self {
        self.weights.push((feature.to_owned(), weight));
        self
    }

    /// Plays the takes only as they are, for a character that limps, or holds something in one hand.
    pub fn unmirrored(mut self) -> Self {
        self.mirrors = false;
        self
    }

    /// Calls `report` before each take is measured, with its name, how many are done, and how many there are.
    pub fn progress(mut self, report: impl FnMut(&str, usize, usize) + 'a) -> Self {
        self.progress = Box::new(report);
        self
    }

    /// Measures the takes.
    ///
    /// # Errors
    /// If the rig does not stand upright, a take is for another skeleton or is additive, two have one name, a tag or the whole has nothing that can be played, a
    /// weight is wrong, or the takes last over six hours.
    pub fn build(mut self) -> Result<Database, Error> {
        if let Some(fault) = self.humanoid.standing_fault() {
            let message =
                format_args!("matching needs a humanoid that stands on two legs, and {fault}");
            return Err(Error::invalid("the rig", message));
        }
        self.check_takes()?;
        let (humanoid, weights) = (self.humanoid, self.checked_weights()?);
        let nodes = weights.bones.iter().map(|bone| humanoid.node(&bone.name));
        let measurer = Measurer {
            body: Body::new(humanoid),
            bones: nodes.flatten().collect(),
            humanoid,
        };
        // For each tag, and last for the takes without one.
        let mut subsets = vec![Vec::new(); self.tags.len() + 1];
        for (index, (clip, tag)) in self.takes.iter().enumerate() {
            (self.progress)(clip.name(), index, self.takes.len());
            let place = self.tags.iter().position(|own| Some(own) == tag.as_ref());
            let segments = measurer.segments(index, clip, [0.0, clip.duration()]);
            subsets[place.unwrap_or(self.tags.len())].extend(segments);
        }
        let unusable = format!("is a loop, or has {SHORTEST} s of standing, walking or running");
        require!(
            subsets.iter().any(|own| !own.is_empty()),
            PLACE,
            "no take {unusable}"
        );
        for (tag, own) in self.tags.iter().zip(&subsets) {
            require!(
                !own.is_empty(),
                format!("the tag {tag:?}"),
                "none of its takes {unusable}"
            );
        }
        for own in &mut subsets {
            judge(own);
            for (take, span) in walks_to_reverse(own, humanoid.leg_length()) {
                let clip = self.takes[take].0;
                own.extend(measurer.segments(
                    take,
                    clip,
                    span.map(|time| time.min(clip.duration())),
                ));
            }
        }
        let mut segments =
            Vec::from_iter(subsets.into_iter().flatten().map(|(segment, _)| segment));
        segments.sort_by_key(|segment| segment.take);
        require!(
            segments.len() <= MOST_SEGMENTS,
            PLACE,
            "its takes fall into over {MOST_SEGMENTS} parts"
        );
        let take = |(clip, tag): (&Clip, Option<String>)| Take {
            name: clip.name().to_owned(),
            duration: clip.duration(),
            tag,
        };
        let is_symmetrical = || Mirror::of_humanoid(humanoid).is_ok_and(|own| own.hangs_evenly());
        Database::new(Store {
            leg_length: humanoid.leg_length(),
            mirrors: self.mirrors && is_symmetrical(),
            takes: self.takes.into_iter().map(take).collect(),
            segments,
            weights,
        })
    }

    fn check_takes(&mut self) -> Result<(), Error> {
        self.tags.sort_unstable();
        self.tags.dedup();
        require!(
            self.tags.len() <= MOST_TAGS,
            PLACE,
            "it has over {MOST_TAGS} tags"
        );
        for tag in &self.tags {
            require!(!tag.trim().is_empty(), PLACE, "a tag has no name");
            require!(
                self.takes.iter().any(|(_, own)| own.as_ref() == Some(tag)),
                format!("the tag {tag:?}"),
                "it has no takes"
            );
        }
        require!(!self.takes.is_empty(), PLACE, "it has no takes");
        let seconds = self.takes.iter().map(|(clip, _)| clip.duration());
        require!(
            seconds.sum::<f32>() <= LONGEST && self.takes.len() <= MOST_SEGMENTS,
            PLACE,
            "it may have {MOST_SEGMENTS} takes, of {} hours in all",
            LONGEST / 3600.0
        );
        let mut names = HashSet::new();
        for (clip, _) in &self.takes {
            let place = format!("the take {:?}", clip.name());
            clip.check_rig(self.humanoid.skeleton(), &place)?;
            clip.require_not_additive()?;
            require!(
                names.insert(clip.name()),
                place,
                "another take has its name, or it is given twice"
            );
        }
        Ok(())
    }

    fn checked_weights(&self) -> Result<Weights, Error> {
        let (mut groups, mut weights) = ([1.0; GROUPS.len()], [None; bones::COUNT]);
        for (name, weight) in &self.weights {
            let place = format!("the weight of {name:?}");
            require!(
                (0.0..=HEAVIEST).contains(weight),
                place,
                "it must be from 0 to {HEAVIEST}"
            );
            let names = GROUPS.map(|(name, _)| name).into_iter();
            let index = find_name("feature or bone", name, names.chain(bones::names()))?;
            let Some(bone) = index.checked_sub(GROUPS.len()) else {
                groups[index] = *weight;
                continue;
            };
            for bone in [bone, bones::opposite(bone)] {
                let name = bones::name(bone);
                require!(
                    self.humanoid.node(name).is_some(),
                    place,
                    "the humanoid has no {name}"
                );
                weights[bone] = Some(*weight).filter(|&weight| weight > 0.0);
            }
        }
        let chosen = Vec::from_iter((0..bones::COUNT).filter(|&bone| weights[bone].is_some()));
        require!(
            chosen.len() <= MOST_BONES,
            PLACE,
            "it may match {MOST_BONES} further bones, counting their opposites"
        );
        let bone = |&bone: &usize| Bone {
            name: bones::name(bone).to_owned(),
            weight: weights[bone].unwrap_or_default(),
            opposite: chosen.partition_point(|&other| other < bones::opposite(bone)),
        };
        Ok(Weights {
            bones: chosen.iter().map(bone).collect(),
            groups,
        })
    }
}
