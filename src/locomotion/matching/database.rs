//! The measured takes that a character is matched among.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::features::GROUPS;
use super::measuring::SHORTEST;
use super::store::{PLACE, Store};
use super::subset::Subset;
use crate::error::{Error, find_name};

/// What [motion matching](crate::animator::Motion::matching) has measured of a model's clips. It names them, and holds no keys.
/// An [`Asset`](crate::Asset::with_database) carries it. Clones share their data.
#[derive(Clone)]
pub struct Database(Arc<Contents>);

struct Contents {
    store: Store,
    subsets: Vec<Subset>,
    fingerprint: u64,
}

/// One of a [`Database`]'s takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TakeSummary<'a> {
    /// That of the model's clip.
    pub name: &'a str,
    /// The subset that it belongs to.
    pub tag: Option<&'a str>,
    /// The clip's length.
    pub duration: f32,
    /// The parts of it that can be played, in its seconds.
    pub usable: Vec<Range<f32>>,
}

impl Database {
    pub(crate) fn new(store: Store) -> Result<Self, Error> {
        store.check()?;
        let subset = |tag: Option<&str>| Subset::new(&store, tag);
        Ok(Self(Arc::new(Contents {
            subsets: store.tags().into_iter().filter_map(subset).collect(),
            fingerprint: store.fingerprint(),
            store,
        })))
    }

    /// Its takes, in the order that they were given.
    pub fn takes(&self) -> impl ExactSizeIterator<Item = TakeSummary<'_>> {
        let Store {
            takes, segments, ..
        } = self.store();
        takes.iter().enumerate().map(|(index, take)| {
            let later = segments[segments.partition_point(|own| own.take < index)..].iter();
            let own = later.take_while(|segment| segment.take == index);
            TakeSummary {
                name: &take.name,
                tag: take.tag.as_deref(),
                duration: take.duration,
                usable: own
                    .filter(|own| !own.is_reversed)
                    .map(|own| own.start..(own.start + own.seconds()).min(take.duration))
                    .collect(),
            }
        })
    }

    /// Its tags, in order of name.
    pub fn tags(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.subsets.iter().filter_map(|own| own.tag.as_deref())
    }

    /// How much each group of features and each further bone counts.
    pub fn weights(&self) -> impl Iterator<Item = (&str, f32)> {
        let weights = &self.store().weights;
        let bones = (weights.bones.iter()).map(|bone| (bone.name.as_str(), bone.weight));
        (GROUPS.into_iter().map(|(name, _)| name))
            .zip(weights.groups)
            .chain(bones)
    }

    /// Whether the takes are played mirrored too.
    pub fn is_mirrored(&self) -> bool {
        self.store().mirrors
    }

    /// What it lacks, such as `nothing moves left faster than 0.4 m/s`, and the takes of which nothing can be played. A character
    /// still goes wherever it is steered, with steps of its own where the takes have none.
    pub fn gaps(&self) -> Vec<String> {
        let unusable = self.takes().filter(|take| take.usable.is_empty());
        let mut gaps = Vec::from_iter(unusable.map(|take| {
            format!(
                "{:?} is no loop, and has no {SHORTEST} s of standing, walking or running",
                take.name
            )
        }));
        for Subset { tag, coverage, .. } in &self.0.subsets {
            let own = coverage.gaps(self.store().leg_length).into_iter();
            gaps.extend(own.map(|gap| match tag {
                Some(tag) => format!("with the tag {tag:?}, {gap}"),
                None => gap,
            }));
        }
        gaps
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    pub(super) fn subset(&self, index: usize) -> &Subset {
        &self.0.subsets[index]
    }

    pub(super) fn find_subset(&self, tag: Option<&str>) -> Result<usize, Error> {
        let has_untagged = self.0.subsets[0].tag.is_none();
        match tag {
            Some(tag) => Ok(usize::from(has_untagged) + find_name("tag", tag, self.tags())?),
            None if has_untagged => Ok(0),
            None => Err(Error::invalid(
                PLACE,
                format_args!(
                    "every take has a tag, so name one of {:?}",
                    Vec::from_iter(self.tags())
                ),
            )),
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Database")
            .field("takes", &self.store().takes)
            .finish_non_exhaustive()
    }
}
