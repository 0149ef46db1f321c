//! A long packed track in runs of keys, each with its own ranges, which are narrower and so take fewer bits.

use super::packing::{PackedRows, bits_needed, range, unproject};
use super::stored::{Fault, StoredCodes, StoredSegments, check};

/// The shortest segment has 2 to this power of keys. Below that, its ranges take more than they save.
const LEAST_POWER: u8 = 4;
/// A segment of this power holds any track.
const MOST_POWER: u8 = 31;

/// One number of a channel at each key, and how far it may be off.
pub(super) struct Column {
    pub numbers: Vec<f32>,
    pub tolerance: f32,
}

impl Column {
    /// Whether codes can hold it, at least in the shortest segments.
    pub fn can_be_packed(&self) -> bool {
        self.shortest_ranges()
            .all(|range| bits_needed(range, self.tolerance).is_some())
    }

    fn shortest_ranges(&self) -> impl Iterator<Item = [f32; 2]> {
        self.numbers
            .chunks(1 << LEAST_POWER)
            .map(|run| range(run.iter().copied()))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Segments {
    all: Box<[PackedRows]>,
    /// Each but the last has 2 to this power of keys.
    power: u8,
}

impl Segments {
    /// Takes columns as [`PackedRows::new`] does, each of which [can be packed](Column::can_be_packed). The segments get the
    /// length that makes them smallest.
    pub fn new(columns: &[&Column]) -> Self {
        let (power, keys) = (best_power(columns), columns[0].numbers.len());
        let segment = |first: usize| {
            let own = columns.iter().map(|column| {
                let numbers = &column.numbers[first..keys.min(first + (1 << power))];
                let bits = bits_needed(range(numbers.iter().copied()), column.tolerance);
                (
                    numbers,
                    bits.expect("the power is one at which every column fits"),
                )
            });
            PackedRows::new(&Vec::from_iter(own))
        };
        Self {
            all: (0..keys).step_by(1 << power).map(segment).collect(),
            power,
        }
    }

    pub fn stored(&self) -> StoredSegments {
        StoredSegments {
            power: self.power,
            all: self.all.iter().map(PackedRows::stored).collect(),
        }
    }

    pub fn from_stored(
        StoredSegments { power, all }: StoredSegments,
        keys: usize,
        columns: usize,
    ) -> Result<Self, Fault> {
        let covers =
            (LEAST_POWER..=MOST_POWER).contains(&power) && all.len() == keys.div_ceil(1 << power);
        check(covers, "its keys do not match its times")?;
        let read = |(index, codes): (usize, StoredCodes)| {
            check(
                codes.bits.len() == columns,
                "a packed track has the wrong columns",
            )?;
            PackedRows::from_stored(codes, (keys - (index << power)).min(1 << power))
        };
        Ok(Self {
            all: all
                .into_iter()
                .enumerate()
                .map(read)
                .collect::<Result<_, _>>()?,
            power,
        })
    }

    /// A key's segment, and its row there.
    #[inline(always)]
    pub fn find(&self, key: usize) -> (&PackedRows, usize) {
        (&self.all[key >> self.power], key & ((1 << self.power) - 1))
    }

    pub fn number(&self, key: usize, column: usize) -> f32 {
        let (rows, row) = self.find(key);
        rows.number(row, column)
    }

    /// For each of the rotations that the rows start with, each key and the cosine of the arc after it.
    pub fn cosines(&self, rotations: usize, keys: usize) -> impl Iterator<Item = (usize, f32)> {
        self.all.iter().enumerate().flat_map(move |(index, rows)| {
            let first = index << self.power;
            let within = rows.cosines(rotations, (keys - first).min(1 << self.power));
            let before = (0..rotations)
                .filter(move |_| index > 0)
                .map(move |rotation| {
                    let [from, to] = [first - 1, first].map(|key| {
                        unproject(
                            [0, 1, 2]
                                .map(|axis| self.number(key, axis * rotations + rotation))
                                .into(),
                        )
                    });
                    (first - 1, from.dot(to))
                });
            within
                .map(move |(row, cosine)| (first + row, cosine))
                .chain(before)
        })
    }

    pub fn memory_size(&self) -> usize {
        size_of_val(&*self.all) + self.all.iter().map(PackedRows::memory_size).sum::<usize>()
    }
}

fn best_power(columns: &[&Column]) -> u8 {
    let keys = columns[0].numbers.len();
    let mut ranges = Vec::from_iter(
        columns
            .iter()
            .map(|column| Vec::from_iter(column.shortest_ranges())),
    );
    let mut best = (usize::MAX, LEAST_POWER);
    for power in LEAST_POWER..=MOST_POWER {
        let size = |segment: usize| {
            let bits = columns
                .iter()
                .zip(&ranges)
                .map(|(column, own)| bits_needed(own[segment], column.tolerance));
            let rows = (keys - (segment << power)).min(1 << power);
            Some(PackedRows::size_for(
                columns.len(),
                bits.sum::<Option<u32>>()?,
                rows,
            ))
        };
        let Some(size) = (0..ranges[0].len()).map(size).sum() else {
            break;
        };
        best = best.min((size, power));
        if ranges[0].len() == 1 {
            break;
        }
        for own in &mut ranges {
            *own = own
                .chunks(2)
                .map(|pair| range(pair.as_flattened().iter().copied()))
                .collect();
        }
    }
    best.1
}
