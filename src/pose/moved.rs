//! Sets of transforms' parts, by which kernels skip what is at rest.

/// A set of transforms' parts: for every 64 nodes, a word of bits for each part.
#[derive(Clone, Debug)]
pub(crate) struct PartSet(pub(super) Vec<[u64; 3]>);

impl PartSet {
    pub(super) fn empty(nodes: usize) -> Self {
        Self(vec![[0; 3]; nodes.div_ceil(64)])
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, node: usize, part: usize) {
        self.0[node / 64][part] |= 1 << (node % 64);
    }

    /// For every 64 nodes, the bits of one part.
    #[inline(always)]
    pub fn words(&self, part: usize) -> impl Iterator<Item = u64> {
        self.0.iter().map(move |words| words[part])
    }
}

/// The words of a [`PartSet`] that are not empty, each after its index. A clip's size then does not
/// depend on its skeleton's.
#[derive(Clone)]
pub(crate) struct SparseParts(Box<[SparseWord]>);

pub(crate) type SparseWord = (usize, [u64; 3]);

impl SparseParts {
    /// Takes pairs of node and part, by rising node.
    pub fn new(parts: &[(usize, usize)]) -> Self {
        let word = |run: &[(usize, usize)]| {
            let mut bits = [0; 3];
            run.iter()
                .for_each(|&(node, part)| bits[part] |= 1 << (node % 64));
            (run[0].0 / 64, bits)
        };
        Self(
            parts
                .chunk_by(|a, b| a.0 / 64 == b.0 / 64)
                .map(word)
                .collect(),
        )
    }

    #[inline(always)]
    pub fn words(&self) -> &[SparseWord] {
        &self.0
    }

    /// Whether it has any part of a node.
    pub fn has(&self, node: usize) -> bool {
        self.0.iter().any(|&(word, bits)| {
            word == node / 64 && (bits[0] | bits[1] | bits[2]) >> (node % 64) & 1 == 1
        })
    }

    /// The pairs of node and part.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().flat_map(|&(word, bits)| {
            let all = (0..64).flat_map(|bit| (0..3).map(move |part| (bit, part)));
            all.filter(move |&(bit, part)| bits[part] >> bit & 1 == 1)
                .map(move |(bit, part)| (64 * word + bit, part))
        })
    }

    pub fn memory_size(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// Which parts may differ from a skeleton's rest pose, so that kernels can skip the others.
#[derive(Clone, Debug)]
pub(crate) struct Moved {
    /// Tells that rest pose from every other.
    pub(super) rest: u64,
    pub parts: PartSet,
}

impl Moved {
    /// Stands for no rest pose; every part then counts as moved.
    pub(super) const UNKNOWN: u64 = 0;

    #[inline]
    pub(super) fn forget(&mut self) {
        self.rest = Self::UNKNOWN;
        self.parts.0.fill([u64::MAX; 3]);
    }

    #[inline(always)]
    pub(super) fn include(&mut self, other: &Self) {
        if self.rest != other.rest {
            return self.forget();
        }
        for (own, &other) in self.parts.0.iter_mut().zip(&other.parts.0) {
            *own = either(*own, other);
        }
    }
}

#[inline(always)]
pub(crate) fn either(a: [u64; 3], b: [u64; 3]) -> [u64; 3] {
    [a[0] | b[0], a[1] | b[1], a[2] | b[2]]
}

/// The bits of one word, for a caller that asks for each in turn.
#[inline(always)]
pub(crate) fn take_word(words: &mut &[SparseWord], word: usize) -> [u64; 3] {
    match *words {
        [(index, bits), later @ ..] if *index == word => {
            *words = later;
            *bits
        }
        _ => [0; 3],
    }
}
