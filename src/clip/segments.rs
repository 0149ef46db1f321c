//! A long packed track in runs of keys, each with its own ranges, which are narrower and so take fewer bits.

use std::ops::Range;

use super::packing::{self, PackedRows, REGISTER_BYTES, bits_needed, range, unproject};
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

    /// The least tolerance at which they can.
    pub fn finest_tolerance(&self) -> f32 {
        self.shortest_ranges()
            .map(packing::finest_tolerance)
            .fold(0.0, f32::max)
    }

    fn shortest_ranges(&self) -> impl Iterator<Item = [f32; 2]> {
        self.numbers
            .chunks(1 << LEAST_POWER)
            .map(|run| range(run.iter().copied()))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Segments {
    /// One segment after another, and enough padding to load a register from any of their bytes.
    bytes: Box<[u8]>,
    all: Box<[Segment]>,
    columns: u8,
    /// Each but the last has 2 to this power of keys.
    power: u8,
}

#[derive(Clone, Copy, Debug)]
struct Segment {
    start: usize,
    row_bytes: u32,
}

impl Segments {
    /// Takes columns as [`packing::encode`] does, each of which [can be packed](Column::can_be_packed). The segments get the
    /// length that makes them smallest.
    pub fn new(columns: &[&Column]) -> Self {
        let power = best_power(columns);
        let keys = columns[0].numbers.len();
        let mut bytes = Vec::new();
        let segment = |first: usize| {
            let own = columns.iter().map(|column| {
                let numbers = &column.numbers[first..keys.min(first + (1 << power))];
                let bits = bits_needed(range(numbers.iter().copied()), column.tolerance);
                (
                    numbers,
                    bits.expect("the power is one at which every column fits"),
                )
            });
            Segment {
                start: bytes.len(),
                row_bytes: packing::encode(&Vec::from_iter(own), &mut bytes),
            }
        };
        let all = (0..keys).step_by(1 << power).map(segment).collect();
        Self::padded(bytes, all, columns.len(), power)
    }

    fn padded(mut bytes: Vec<u8>, all: Box<[Segment]>, columns: usize, power: u8) -> Self {
        bytes.extend([0; REGISTER_BYTES]);
        Self {
            bytes: bytes.into(),
            all,
            columns: columns as u8,
            power,
        }
    }

    pub fn stored(&self, keys: usize) -> StoredSegments {
        StoredSegments {
            power: self.power,
            all: self
                .each(keys)
                .map(|(keys, rows)| rows.stored(keys.len()))
                .collect(),
        }
    }

    /// Each segment, with its keys.
    fn each(&self, keys: usize) -> impl Iterator<Item = (Range<usize>, PackedRows<'_>)> {
        let length = 1 << self.power;
        (0..keys)
            .step_by(length)
            .map(move |first| (first..keys.min(first + length), self.find(first).0))
    }

    pub fn from_stored(
        StoredSegments { power, all }: StoredSegments,
        keys: usize,
        columns: usize,
        rotations: usize,
    ) -> Result<Self, Fault> {
        let covers =
            (LEAST_POWER..=MOST_POWER).contains(&power) && all.len() == keys.div_ceil(1 << power);
        check(covers, "its keys do not match its times")?;
        let mut bytes = Vec::new();
        let read = |(index, codes): (usize, StoredCodes)| {
            check(
                codes.bits.len() == columns,
                "a packed track has the wrong columns",
            )?;
            let rows = (keys - (index << power)).min(1 << power);
            Ok(Segment {
                start: bytes.len(),
                row_bytes: packing::check_and_lay_out(codes, rows, 3 * rotations, &mut bytes)?,
            })
        };
        let all = all
            .into_iter()
            .enumerate()
            .map(read)
            .collect::<Result<_, _>>()?;
        Ok(Self::padded(bytes, all, columns, power))
    }

    /// A key's segment, and its row there.
    #[inline(always)]
    pub fn find(&self, key: usize) -> (PackedRows<'_>, usize) {
        let Segment { start, row_bytes } = self.all[key >> self.power];
        let rows = PackedRows {
            bytes: &self.bytes[start..],
            columns: self.columns.into(),
            row_bytes: row_bytes as usize,
        };
        (rows, key & ((1 << self.power) - 1))
    }

    pub fn number(&self, key: usize, column: usize) -> f32 {
        let (rows, row) = self.find(key);
        rows.number(row, column)
    }

    /// For each of the rotations that the rows start with, each key and the cosine of the arc after it.
    pub fn cosines(&self, rotations: usize, keys: usize) -> impl Iterator<Item = (usize, f32)> {
        self.each(keys).flat_map(move |(own, rows)| {
            let first = own.start;
            let within = rows.cosines(rotations, own.len());
            let before = (0..rotations)
                .filter(move |_| first > 0)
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
        size_of_val(&*self.all) + self.bytes.len()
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
            Some(
                size_of::<Segment>()
                    + packing::encoded_size(columns.len(), bits.sum::<Option<u32>>()?, rows),
            )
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
