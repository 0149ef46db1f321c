//! The takes of one tag, ready to be searched.

use std::sync::OnceLock;

use super::coverage::Coverage;
use super::index::Index;
use super::stack::Cursor;
use super::store::Store;

/// A frame is chosen only if so many seconds of its segment are left.
const LEAST_LEFT: f32 = 0.55;

#[derive(Debug)]
pub(super) struct Subset {
    pub tag: Option<String>,
    pub coverage: Coverage,
    /// Each segment's index, and the number of its first row. A row is a frame, and the next its mirror image if there are those.
    segments: Vec<(usize, usize)>,
    sides: usize,
    /// Made when a graph first plays it.
    index: OnceLock<Index>,
}

impl Subset {
    /// None if the tag has no segment.
    pub fn new(store: &Store, tag: Option<&str>) -> Option<Self> {
        let all = store.segments.iter().enumerate();
        let own =
            Vec::from_iter(all.filter(|(_, own)| store.takes[own.take].tag.as_deref() == tag));
        let (sides, mut rows) = (1 + usize::from(store.mirrors), 0);
        let segments = own.iter().map(|&(index, segment)| {
            let unfit = (LEAST_LEFT * segment.frames_per_second) as usize;
            let frames =
                (segment.period).unwrap_or(segment.frames.len().saturating_sub(unfit).max(1));
            rows += sides * frames;
            (index, rows - sides * frames)
        });
        let mut segments = Vec::from_iter(segments);
        segments.push((usize::MAX, rows));
        (!own.is_empty()).then(|| Self {
            tag: tag.map(str::to_owned),
            coverage: Coverage::new(&own, store.mirrors, store.leg_length),
            index: OnceLock::new(),
            segments,
            sides,
        })
    }

    pub fn index(&self, store: &Store) -> &Index {
        self.index.get_or_init(|| {
            let rows = 0..self.segments[self.segments.len() - 1].1;
            let features = rows.flat_map(|row| store.features(self.cursor(store, row)));
            Index::new(&Vec::from_iter(features), store.weights.feature_count())
        })
    }

    pub fn has(&self, segment: usize) -> bool {
        (self.segments.binary_search_by_key(&segment, |own| own.0)).is_ok()
    }

    pub fn cursor(&self, store: &Store, row: usize) -> Cursor {
        let (segment, first) = self.segments[self.segments.partition_point(|own| own.1 <= row) - 1];
        Cursor {
            segment,
            time: ((row - first) / self.sides) as f32 / store.segments[segment].frames_per_second,
            is_mirrored: (row - first) % self.sides == 1,
        }
    }
}
