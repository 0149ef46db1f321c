//! Plain state that lists its fields once, to be written, read and checked by that list.

use glam::{DAffine3, Vec3};

use super::reader::Reader;
use super::writer::Writer;
use crate::error::Error;
use crate::math::easing::Damped;

/// No length, angle or time of a solver is larger.
const LARGEST: f32 = 1e7;

pub(crate) trait Fields {
    fn number(&mut self, number: &mut f32);

    fn flag(&mut self, flag: &mut bool);

    fn index(&mut self, index: &mut usize, count: usize);

    /// Of a place in the world.
    fn precise(&mut self, number: &mut f64);

    #[inline(always)]
    fn numbers<const N: usize>(&mut self, numbers: [&mut f32; N]) {
        numbers.into_iter().for_each(|number| self.number(number));
    }

    #[inline(always)]
    fn vectors<const N: usize>(&mut self, vectors: [&mut Vec3; N]) {
        for Vec3 { x, y, z } in vectors {
            self.numbers([x, y, z]);
        }
    }

    #[inline(always)]
    fn damped<const N: usize>(&mut self, all: [&mut Damped<f32>; N]) {
        all.into_iter()
            .for_each(|own| self.numbers([&mut own.value, &mut own.rate]));
    }

    #[inline(always)]
    fn optional<T: Default>(
        &mut self,
        value: &mut Option<T>,
        list: impl FnOnce(&mut Self, &mut T),
    ) {
        let mut is_there = value.is_some();
        self.flag(&mut is_there);
        if is_there {
            list(self, value.get_or_insert_default());
        }
    }

    #[inline(always)]
    fn placement(&mut self, to_world: &mut DAffine3) {
        let mut numbers = to_world.to_cols_array();
        numbers.iter_mut().for_each(|number| self.precise(number));
        *to_world = DAffine3::from_cols_array(&numbers);
    }
}

pub(crate) trait Plain: Copy + Default {
    /// In the order in which they are stored.
    fn list(&mut self, fields: &mut impl Fields);

    fn write(mut self, writer: &mut Writer<'_>) {
        self.list(&mut Writing(writer));
    }

    fn read(reader: &mut Reader<'_>, what: &str) -> Result<Self, Error> {
        let (mut own, mut reading) = (Self::default(), Reading(reader, Ok(())));
        own.list(&mut reading);
        reading.1?;
        reader.check(own.is_sound(), what).map(|()| own)
    }

    /// Whether all its numbers are finite, and of a sane size.
    #[inline(always)]
    fn is_sound(&mut self) -> bool {
        let mut checking = Checking(0);
        self.list(&mut checking);
        checking.0 <= LARGEST.to_bits() << 1
    }
}

struct Writing<'a, 'b>(&'a mut Writer<'b>);

impl Fields for Writing<'_, '_> {
    fn number(&mut self, number: &mut f32) {
        self.0.f32(*number, 0.0);
    }

    fn flag(&mut self, flag: &mut bool) {
        self.0.flag(*flag);
    }

    fn index(&mut self, index: &mut usize, count: usize) {
        self.0.index(*index, count);
    }

    fn precise(&mut self, number: &mut f64) {
        self.0.f64(*number, 0.0);
    }
}

/// With the first error.
struct Reading<'a, 'b>(&'a mut Reader<'b>, Result<(), Error>);

impl<'b> Reading<'_, 'b> {
    fn fill<T>(&mut self, place: &mut T, read: impl FnOnce(&mut Reader<'b>) -> Result<T, Error>) {
        if self.1.is_ok() {
            self.1 = read(self.0).map(|value| *place = value);
        }
    }
}

impl Fields for Reading<'_, '_> {
    fn number(&mut self, number: &mut f32) {
        self.fill(number, |reader| reader.f32(0.0));
    }

    fn flag(&mut self, flag: &mut bool) {
        self.fill(flag, Reader::flag);
    }

    fn index(&mut self, index: &mut usize, count: usize) {
        self.fill(index, |reader| reader.index(count, "an index"));
    }

    fn precise(&mut self, number: &mut f64) {
        self.fill(number, |reader| reader.f64(0.0));
    }
}

/// The bits of the largest number, without its sign. They rise as it does, and those of NaN are highest.
struct Checking(u32);

impl Fields for Checking {
    #[inline(always)]
    fn number(&mut self, number: &mut f32) {
        self.0 = self.0.max(number.to_bits() << 1);
    }

    #[inline(always)]
    fn flag(&mut self, _: &mut bool) {}

    #[inline(always)]
    fn index(&mut self, index: &mut usize, count: usize) {
        self.0 |= if *index < count { 0 } else { u32::MAX };
    }

    #[inline(always)]
    fn precise(&mut self, number: &mut f64) {
        self.0 |= if number.is_finite() { 0 } else { u32::MAX };
    }
}
