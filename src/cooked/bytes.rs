//! The numbers, lists and text that a cooked file is made of. All are little-endian, as on every
//! processor that Sinew runs on.

use bytemuck::Pod;

use crate::error::{Error, require};

const _: () = assert!(cfg!(target_endian = "little"));

pub(super) const PLACE: &str = "the cooked file";
/// Stands for no index.
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Sink(pub Vec<u8>);

impl Sink {
    pub fn plain<T: Pod>(&mut self, value: T) -> &mut Self {
        self.0.extend(bytemuck::bytes_of(&value));
        self
    }

    pub fn flag(&mut self, flag: bool) -> &mut Self {
        self.plain(u8::from(flag))
    }

    /// A file whose lists outgrow this is refused for its length.
    pub fn index(&mut self, index: usize) -> &mut Self {
        self.plain(index as u32)
    }

    pub fn optional_index(&mut self, index: Option<usize>) -> &mut Self {
        self.plain(index.map_or(NONE, |index| index as u32))
    }

    /// One of `choices`, as its place among them.
    pub fn choice<T: PartialEq>(&mut self, choices: &[T], value: T) -> &mut Self {
        let place = choices.iter().position(|choice| *choice == value);
        self.plain(place.expect("every value is listed") as u8)
    }

    pub fn array<T: Pod>(&mut self, items: &[T]) -> &mut Self {
        self.index(items.len())
            .0
            .extend(bytemuck::cast_slice(items));
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.array(text.as_bytes())
    }

    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        let items = items.into_iter();
        self.index(items.len());
        items.for_each(|item| write(self, item));
        self
    }
}

/// What is left to read. Nothing is allocated for more items than it has bytes for.
pub(super) struct Source<'a>(pub &'a [u8]);

impl<'a> Source<'a> {
    #[inline]
    fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        self.0
            .split_off(..length)
            .ok_or_else(|| Error::invalid(PLACE, "a list runs past its end"))
    }

    #[inline]
    pub fn plain<T: Pod>(&mut self) -> Result<T, Error> {
        self.take(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N], Error> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.float()?;
        }
        Ok(numbers)
    }

    pub fn float(&mut self) -> Result<f32, Error> {
        let number: f32 = self.plain()?;
        require!(number.is_finite(), PLACE, "a number is not finite");
        Ok(number)
    }

    pub fn flag(&mut self) -> Result<bool, Error> {
        self.choice(&[false, true])
    }

    #[inline]
    pub fn index(&mut self) -> Result<usize, Error> {
        self.plain::<u32>().map(|index| index as usize)
    }

    pub fn optional_index(&mut self) -> Result<Option<usize>, Error> {
        self.plain::<u32>()
            .map(|index| (index != NONE).then_some(index as usize))
    }

    /// The item of `items` whose index comes next.
    pub fn pick<'b, T>(&mut self, items: &'b [T]) -> Result<&'b T, Error> {
        let index = self.index()?;
        items.get(index).ok_or_else(|| {
            Error::invalid(
                PLACE,
                format_args!("there is no item {index} among {}", items.len()),
            )
        })
    }

    #[inline]
    pub fn choice<T: Copy>(&mut self, choices: &[T]) -> Result<T, Error> {
        let code: u8 = self.plain()?;
        choices
            .get(usize::from(code))
            .copied()
            .ok_or_else(|| Error::invalid(PLACE, format_args!("the code {code} is unknown")))
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Error> {
        let length = self.index()?;
        self.take(length)
    }

    pub fn array<T: Pod>(&mut self) -> Result<Vec<T>, Error> {
        let length = self.index()?.saturating_mul(size_of::<T>());
        self.take(length).map(bytemuck::pod_collect_to_vec)
    }

    pub fn text(&mut self) -> Result<&'a str, Error> {
        str::from_utf8(self.bytes()?).map_err(|_| Error::invalid(PLACE, "a name is not UTF-8"))
    }

    /// A list of at most one.
    pub fn optional<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let count = self.index()?;
        require!(
            count <= 1,
            PLACE,
            "it has {count} of what it may have one of"
        );
        (count == 1).then(|| read(self)).transpose()
    }

    pub fn list<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let count = self.index()?;
        let mut items = Vec::with_capacity(count.min(self.0.len() / size_of::<T>().max(1)));
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }
}
