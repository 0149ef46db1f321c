//! A track's rows as integers, with as few bits for each column as its range needs.

use glam::{Quat, Vec3};

use super::stored::{Fault, StoredCodes, check};
use crate::simd::*;

/// Eight codes then fit sixteen bytes wherever they start, which is what AVX2 shuffles at once.
const MOST_BITS: u32 = 15;
/// The most columns whose places in a row can be told in one byte.
pub(super) const MOST_COLUMNS: usize = 255 * 8 / MOST_BITS as usize;
/// How many low bits of a [`Grid`] give its step.
const STEP_BITS: u32 = 12;
/// A [projected](project) rotation is within 1.8 of the origin, and its grid within 6. Far larger ones would overflow
/// when they are mixed.
const MOST_PROJECTED: f32 = 1e3;
pub(super) const REGISTER_BYTES: usize = 4 * MOST_LANES;

/// The values that a column may take: `origin + code * step`.
///
/// One word holds both numbers. Read as a float it is the origin, and its low [`STEP_BITS`] are
/// the top bits of the step, divided by the code's shift within its byte.
///
/// ```text
/// 31                             12 11                        0
/// | origin: sign, exponent, 11 bits | step: sign, exponent, 3 bits |
/// ```
#[derive(Clone, Copy)]
struct Grid(u32);

impl Grid {
    /// The finest grid of `bits` that spans `least` to `most`.
    fn new([least, most]: [f32; 2], bits: u32, shift: u32) -> Self {
        if bits == 0 {
            // Without the lowest bit of its exponent, the unused step is finite.
            return Self(least.midpoint(most).to_bits() & !(1 << 3));
        }
        // The highest origin that is not above `least`, whatever its low bits turn out to be.
        let low_bits = (1 << STEP_BITS) - 1;
        let (high_bits, lowest) = if least > 1e-20 {
            ((least.to_bits() & !low_bits) - (1 << STEP_BITS), 0)
        } else {
            ((least.min(-1e-20).to_bits() | low_bits) + 1, low_bits)
        };
        let range = most - f32::from_bits(high_bits | lowest);
        let step = range / (((1 << bits) - 1) << shift) as f32;
        Self(high_bits | step.max(1e-20).to_bits().div_ceil(1 << (32 - STEP_BITS)))
    }

    fn origin(self) -> f32 {
        f32::from_bits(self.0)
    }

    fn step(self) -> f32 {
        f32::from_bits(self.0 << (32 - STEP_BITS))
    }
}

/// The bits that keep numbers from `least` to `most` within about `tolerance`, if a code can.
pub(super) fn bits_needed([least, most]: [f32; 2], tolerance: f32) -> Option<u32> {
    let steps = (most - least) / (2.0 * tolerance);
    let fits = steps < (1 << MOST_BITS) as f32 - 1.0 && least.abs().max(most.abs()) < 1e30;
    fits.then(|| {
        if steps <= 1.0 {
            0
        } else {
            (steps as u32 + 1).ilog2() + 1
        }
    })
}

/// The least tolerance for which there are [`bits_needed`], with a step to spare for rounding.
pub(super) fn finest_tolerance([least, most]: [f32; 2]) -> f32 {
    (most - least) / (2 * ((1 << MOST_BITS) - 2)) as f32
}

pub(super) fn range(numbers: impl Iterator<Item = f32>) -> [f32; 2] {
    numbers.fold(
        [f32::INFINITY, f32::NEG_INFINITY],
        |[least, most], number| {
            [
                if number < least { number } else { least },
                if number > most { number } else { most },
            ]
        },
    )
}

/// Three numbers for each rotation, by stereographic projection. Unlike a quaternion without its
/// w, that is about as precise for a half turn as for none.
pub(super) fn project(rotations: &[Quad]) -> impl Iterator<Item = [f32; 3]> {
    // Keeping neighbours' signs alike keeps the range small, unless that leads near the pole.
    let [least, most] = range(rotations.iter().map(|rotation| rotation[3]));
    let sign = 1.0_f32.copysign(least + most);
    let is_clear = (least * sign).min(most * sign) > -0.5;
    rotations.iter().map(move |&[x, y, z, w]| {
        let sign = if is_clear { sign } else { 1.0_f32.copysign(w) };
        [x, y, z].map(|number| number / (sign + w))
    })
}

/// Undoes [`project`].
pub(super) fn unproject(point: Vec3) -> Quat {
    let scale = 2.0 / (1.0 + point.length_squared());
    Quat::from_vec4((point * scale).extend(scale - 1.0))
}

/// As [`unproject`], in each lane.
#[inline(always)]
pub(super) fn unproject_wide<S: Simd>(simd: S, [x, y, z]: Vectors<S>) -> Wide<S> {
    let scale = splat(simd, 2.0) / z.madd(z, y.madd(y, x.madd(x, 1.0)));
    [x * scale, y * scale, z * scale, scale - 1.0]
}

/// Rows of codes, as [`encode`] or [`check_and_lay_out`] left them.
#[derive(Clone, Copy)]
pub(super) struct PackedRows<'a> {
    /// For each column a *place*: a word with the byte where its code starts on top, and the mask
    /// of the code in the next three bytes below. Then each column's [`Grid`]. Then the rows, and
    /// at least [`REGISTER_BYTES`] of anything.
    pub bytes: &'a [u8],
    pub columns: usize,
    pub row_bytes: usize,
}

/// Appends at most [`MOST_COLUMNS`] columns of one length, each with its [`bits_needed`]. Returns the bytes of a row.
pub(super) fn encode(columns: &[(&[f32], u32)], bytes: &mut Vec<u8>) -> u32 {
    let row_bytes = columns
        .iter()
        .map(|(_, bits)| bits)
        .sum::<u32>()
        .div_ceil(8) as usize;
    let length = columns[0].0.len() * row_bytes;
    let mut rows = vec![0; length + size_of::<u32>()];
    let mut places = Vec::new();
    let mut grids = Vec::new();
    let mut next_bit = 0;
    for &(numbers, bits) in columns {
        let byte = next_bit / 8;
        let shift = next_bit % 8;
        let most = (1 << bits) - 1;
        let grid = Grid::new(range(numbers.iter().copied()), bits, shift);
        let step = grid.step() * (1 << shift) as f32;
        for (row, number) in numbers.iter().enumerate() {
            let code = (((number - grid.origin()) / step + 0.5) as u32).min(most);
            let word = &mut rows[row * row_bytes + byte as usize..].as_chunks_mut().0[0];
            *word = (u32::from_le_bytes(*word) | code << shift).to_le_bytes();
        }
        places.extend((byte << 24 | most << shift).to_le_bytes());
        grids.extend(grid.0.to_le_bytes());
        next_bit += bits;
    }
    bytes.extend([&places, &grids, &rows[..length]].concat());
    row_bytes as u32
}

/// The bytes that so many rows of `bits` each would take.
pub(super) fn encoded_size(columns: usize, bits: u32, rows: usize) -> usize {
    8 * columns + rows * bits.div_ceil(8) as usize
}

/// As [`encode`], for stored codes. The places are worked out anew from the bits, so that no load can leave a row.
/// The first `projected` columns are of rotations.
pub(super) fn check_and_lay_out(
    codes: StoredCodes,
    row_count: usize,
    projected: usize,
    bytes: &mut Vec<u8>,
) -> Result<u32, Fault> {
    let StoredCodes { bits, grids, rows } = &codes;
    let fits = bits.len() <= MOST_COLUMNS && bits.iter().all(|&bits| u32::from(bits) <= MOST_BITS);
    check(
        fits && grids.len() == bits.len(),
        "a packed track has too many columns or bits",
    )?;
    for (column, (place, &grid)) in codes.places().zip(grids).enumerate() {
        let mask = place & 0xff_ffff;
        let grid = Grid(grid);
        let reach = grid.origin().abs() + mask as f32 * grid.step().abs();
        let most = if column < projected {
            MOST_PROJECTED
        } else {
            1e32
        };
        check(
            reach < most,
            "a packed key is not finite, or is no rotation",
        )?;
        bytes.extend(place.to_le_bytes());
    }
    let row_bytes = codes.row_bytes();
    check(
        Some(rows.len()) == row_count.checked_mul(row_bytes as usize),
        "its keys do not match its times",
    )?;
    bytes.extend(grids.iter().flat_map(|grid| grid.to_le_bytes()));
    bytes.extend(rows);
    Ok(row_bytes)
}

impl<'a> PackedRows<'a> {
    pub fn stored(self, row_count: usize) -> StoredCodes {
        let (headers, rows) = self.bytes[..self.row_start(row_count)].split_at(self.row_start(0));
        let words = Vec::from_iter(
            headers
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes),
        );
        let (places, grids) = words.split_at(self.columns);
        StoredCodes {
            bits: places
                .iter()
                .map(|place| (place & 0xff_ffff).count_ones() as u8)
                .collect(),
            grids: grids.to_vec(),
            rows: rows.to_vec(),
        }
    }

    /// For each of the rotations that the rows start with, each key and the cosine of the arc after it.
    pub fn cosines(self, rotations: usize, rows: usize) -> impl Iterator<Item = (usize, f32)> {
        // Rows without bits are all alike, however many times there are.
        let rows = if self.row_bytes == 0 { 1 } else { rows };
        (0..rotations).flat_map(move |rotation| {
            let [x, y, z] = [0, 1, 2].map(|axis| self.column(axis * rotations + rotation));
            let key = move |row: usize| unproject(Vec3::new(x(row), y(row), z(row)));
            (1..rows).scan(key(0), move |before, row| {
                let now = key(row);
                Some((row - 1, std::mem::replace(before, now).dot(now)))
            })
        })
    }

    pub fn number(&self, row: usize, column: usize) -> f32 {
        self.column(column)(row)
    }

    /// Gives the column's number in a row.
    #[inline(always)]
    fn column(self, column: usize) -> impl Fn(usize) -> f32 {
        let word = move |at: usize| u32::from_le_bytes(self.bytes[at..at + 4].as_chunks().0[0]);
        let place = word(4 * column);
        let grid = Grid(word(self.grid_start(column)));
        let first = self.row_start(0) + (place >> 24) as usize;
        let row_bytes = self.row_bytes;
        move |row| {
            grid.origin() + (word(first + row * row_bytes) & place & 0xff_ffff) as f32 * grid.step()
        }
    }

    #[inline(always)]
    pub fn pair(self, [from, to]: [usize; 2]) -> RowPair<'a> {
        let columns = self.columns;
        let length = self.row_bytes + REGISTER_BYTES;
        RowPair {
            headers: &self.bytes[..8 * columns + REGISTER_BYTES],
            columns,
            rows: [
                &self.bytes[self.row_start(from)..][..length],
                &self.bytes[self.row_start(to)..][..length],
            ],
        }
    }

    #[inline(always)]
    fn grid_start(&self, column: usize) -> usize {
        4 * (self.columns + column)
    }

    #[inline(always)]
    fn row_start(&self, row: usize) -> usize {
        8 * self.columns + row * self.row_bytes
    }
}

/// Two rows, and the places and grids. Each slice runs on for a register's length.
pub(super) struct RowPair<'a> {
    headers: &'a [u8],
    columns: usize,
    rows: [&'a [u8]; 2],
}

impl RowPair<'_> {
    /// Each row's numbers from `column` on. Lanes past the last column hold anything.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, column: usize) -> [Floats<S>; 2] {
        const TOP_BYTES: [u8; 16] = [3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15];
        assert!(column < self.columns);
        // SAFETY: a column's place and grid lie in the headers, and its code starts within a row or
        // at its end. All are followed by a register's length.
        #[allow(unsafe_code)]
        let (places, grids, rows) = unsafe {
            let from =
                |bytes: &[u8], at: usize| &*bytes.as_ptr().add(at).cast::<[u8; REGISTER_BYTES]>();
            let places = from(self.headers, 4 * column);
            let rows = [
                from(self.rows[0], places[3].into()),
                from(self.rows[1], places[3].into()),
            ];
            (
                places,
                from(self.headers, 4 * (self.columns + column)),
                rows,
            )
        };
        let first_place = S::u32s::splat(simd, u32::from_ne_bytes(places.as_chunks().0[0]));
        let places = register(simd, places);
        let grids = register(simd, grids);
        let origins = Floats::<S>::from_bytes(grids);
        let steps = Floats::<S>::from_bits(S::u32s::from_bytes(grids) << (32 - STEP_BITS));
        let masks = S::i32s::from_bytes(places) & 0xff_ffff;
        let starts = (places - first_place.to_bytes())
            .swizzle_dyn_within_blocks(S::u8s::block_splat(u8x16::load_array(simd, TOP_BYTES)));
        let sources = starts + S::u32s::splat(simd, 0x0302_0100).to_bytes();
        let mut numbers = [origins; 2];
        for (numbers, row) in numbers.iter_mut().zip(rows) {
            let words = match lanes::<S>() {
                ..=8 => S::u8s::block_splat(u8x16::from_slice(simd, &row[..16]))
                    .swizzle_dyn_within_blocks(sources),
                _ => register(simd, row).swizzle_dyn(sources),
            };
            let codes = S::i32s::from_bytes(words) & masks;
            *numbers = codes.to_float::<Floats<S>>().madd(steps, origins);
        }
        numbers
    }
}

#[inline(always)]
fn register<S: Simd>(simd: S, bytes: &[u8; REGISTER_BYTES]) -> S::u8s {
    S::u8s::from_slice(simd, &bytes[..S::u8s::LEN])
}
