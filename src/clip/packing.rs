//! A track's rows, as floats or as small integers.

use crate::simd::*;

/// The longest row that may be quantised, so that two fit on the stack once unpacked.
pub(super) const LONGEST_PACKED_ROW: usize = 128;

pub(super) type Unpacked = [[f32; LONGEST_PACKED_ROW + LANES]; 2];

/// How many bits a number takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Precision {
    Byte,
    Short,
    Exact,
}

impl Precision {
    /// The steps between a quantised number's least and greatest value.
    pub fn steps(self) -> f32 {
        match self {
            Self::Byte => u8::MAX.into(),
            Self::Short => u16::MAX.into(),
            Self::Exact => f32::INFINITY,
        }
    }
}

/// Each list is followed by [`LANES`] zeros, so that a whole vector can be loaded from any number.
#[derive(Clone, Debug)]
pub(super) enum Rows {
    Exact(Box<[f32]>),
    /// With a row of each column's least value, and then a row of its step.
    Bytes(Box<[u8]>, Box<[f32]>),
    Shorts(Box<[u16]>, Box<[f32]>),
}

impl Rows {
    pub fn new(numbers: &[f32], row_length: usize, precision: Precision) -> Self {
        if precision == Precision::Exact {
            return Self::Exact(numbers.iter().copied().chain([0.0; LANES]).collect());
        }
        let column = |index: usize| numbers[index..].iter().copied().step_by(row_length);
        let least: Vec<f32> = (0..row_length)
            .map(|index| column(index).fold(f32::INFINITY, f32::min))
            .collect();
        let step = |(index, &least): (usize, &f32)| {
            (column(index).fold(least, f32::max) - least) / precision.steps()
        };
        let steps: Vec<f32> = least.iter().enumerate().map(step).collect();
        let code = |(index, number): (usize, &f32)| {
            ((number - least[index % row_length]) / steps[index % row_length]).round()
        };
        let codes = numbers.iter().enumerate().map(code).chain([0.0; LANES]);
        let ranges = least
            .iter()
            .chain(&steps)
            .copied()
            .chain([0.0; LANES])
            .collect();
        match precision {
            Precision::Byte => Self::Bytes(codes.map(|code| code as u8).collect(), ranges),
            _ => Self::Shorts(codes.map(|code| code as u16).collect(), ranges),
        }
    }

    pub fn memory_size(&self) -> usize {
        match self {
            Self::Exact(numbers) => size_of_val(&**numbers),
            Self::Bytes(codes, ranges) => size_of_val(&**codes) + size_of_val(&**ranges),
            Self::Shorts(codes, ranges) => size_of_val(&**codes) + size_of_val(&**ranges),
        }
    }

    pub fn number(&self, row: usize, column: usize, row_length: usize) -> f32 {
        let at = row * row_length + column;
        match self {
            Self::Exact(numbers) => numbers[at],
            Self::Bytes(codes, ranges) => {
                ranges[column] + ranges[row_length + column] * f32::from(codes[at])
            }
            Self::Shorts(codes, ranges) => {
                ranges[column] + ranges[row_length + column] * f32::from(codes[at])
            }
        }
    }
}

#[inline(always)]
pub(super) fn unpack<S: Simd, C: Copy + Into<f32>>(
    simd: S,
    codes: &[C],
    ranges: &[f32],
    keys: [usize; 2],
    out: &mut Unpacked,
) {
    let length = (ranges.len() - LANES) / 2;
    let (least, steps) = (
        ranges.as_chunks::<LANES>().0,
        ranges[length..].as_chunks::<LANES>().0,
    );
    for (key, out) in keys.into_iter().zip(out) {
        let codes = codes[key * length..][..length.next_multiple_of(LANES)]
            .as_chunks::<LANES>()
            .0;
        for (((codes, least), step), out) in codes
            .iter()
            .zip(least)
            .zip(steps)
            .zip(out.as_chunks_mut::<LANES>().0)
        {
            let mut numbers = [0.0; LANES];
            for lane in 0..LANES {
                numbers[lane] = codes[lane].into();
            }
            f32x8::load_array(simd, numbers)
                .mul_add(
                    f32x8::load_array_ref(simd, step),
                    f32x8::load_array_ref(simd, least),
                )
                .store_array(out);
        }
    }
}
