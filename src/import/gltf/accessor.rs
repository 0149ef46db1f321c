//! Reads an accessor's numbers: any component type, stride or sparse block.

use std::borrow::Cow;

use gltf::json::accessor::{ComponentType, GenericComponentType, Type};

use super::document::Document;
use super::json::Json;
use crate::import::error::{ImportError, Result};

/// An accessor whose elements are known to lie within their bytes.
pub(super) struct Accessor<'a> {
    pub json: Json<'a>,
    pub count: usize,
    /// The numbers in one element.
    pub width: usize,
    pub component: ComponentType,
    pub normalized: bool,
    /// The elements and the step between them, unless all are zero.
    dense: Option<(Cow<'a, [u8]>, usize)>,
    sparse: Option<Sparse<'a>>,
}

struct Sparse<'a> {
    indices: Vec<u32>,
    values: &'a [u8],
}

/// What an accessor declares about its size, which costs nothing to learn.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub count: u64,
    pub numbers: u64,
    /// The numbers that can be other than zero.
    pub stored_numbers: u64,
}

impl Extent {
    pub fn of(accessor: Json) -> Result<Self> {
        let count = accessor.get("count").integer()? as u64;
        let width = accessor.get("type").constant::<Type>()?.multiplicity() as u64;
        let stored = match accessor.get("bufferView").set() {
            Some(_) => count,
            None => accessor.get("sparse").get("count").integer_or(0)? as u64,
        };
        Ok(Self {
            count,
            numbers: count * width,
            stored_numbers: stored * width,
        })
    }
}

impl<'a> Accessor<'a> {
    /// The accessor that `reference` names, which must have one of `types`.
    pub fn follow(document: &'a Document, reference: Json, types: &[Type]) -> Result<Self> {
        let mut accessor = Self::declared(document, reference, types)?;
        let json = accessor.json;
        let size = accessor.element_size();
        if let Some(view) = json.get("bufferView").set() {
            let declared = document.views.follow(view)?.get("byteStride");
            let stride = match declared.integer_or(0)? {
                0 => size,
                stride if stride >= size => stride,
                _ => {
                    return Err(declared.invalid(format_args!(
                        "the stride is less than the {size} bytes of an element of {json}"
                    )));
                }
            };
            let bytes = elements(document, json, accessor.count, size, stride)?;
            accessor.dense = Some((bytes.into(), stride));
        }
        if let Some(sparse) = json.get("sparse").present() {
            accessor.sparse = Some(accessor.read_sparse(document, sparse)?);
        }
        Ok(accessor)
    }

    /// The accessor's description, with zeros for its elements.
    pub fn declared(document: &'a Document, reference: Json, types: &[Type]) -> Result<Self> {
        let json = document.accessors.follow(reference)?;
        let found: Type = json.get("type").constant()?;
        if !types.contains(&found) {
            let message = format!(
                "{json} has the type {found:?}, and {:?} is needed",
                types[0]
            );
            return Err(reference.invalid(message));
        }
        Ok(Self {
            json,
            count: json.get("count").integer()?,
            width: found.multiplicity(),
            component: component_type(json)?,
            normalized: json.get("normalized").is_true(),
            dense: None,
            sparse: None,
        })
    }

    /// The same accessor over tightly packed elements that a decoder made.
    #[cfg(feature = "draco")]
    pub fn with_elements(mut self, component: ComponentType, bytes: Vec<u8>) -> Self {
        self.component = component;
        self.count = bytes.len() / self.element_size();
        self.dense = Some((bytes.into(), self.element_size()));
        self
    }

    /// Every number, one element after another. Some may not be finite.
    pub fn unchecked_floats(&self) -> Vec<f32> {
        self.read_floats(Reach::All)
    }

    /// Every number, one element after another.
    pub fn floats(&self) -> Result<Vec<f32>> {
        self.finite(self.read_floats(Reach::All), |element| element)
    }

    /// The numbers of the elements that the file stores, and their indices unless that is all.
    pub fn stored_floats(&self) -> Result<(Option<&[u32]>, Vec<f32>)> {
        if self.dense.is_some() {
            return Ok((None, self.floats()?));
        }
        let indices: &[u32] = self.sparse.as_ref().map_or(&[], |sparse| &sparse.indices);
        let numbers = self.finite(self.read_floats(Reach::Sparse), |at| indices[at] as usize)?;
        Ok((Some(indices), numbers))
    }

    /// Every number as an index. One that is negative or not whole becomes `u32::MAX`.
    pub fn integers(&self) -> Vec<u32> {
        let whole = |x: f32| {
            if x as u32 as f32 == x {
                x as u32
            } else {
                u32::MAX
            }
        };
        match self.component {
            ComponentType::U8 => self.read(Reach::All, |[byte]| u32::from(byte)),
            ComponentType::U16 => self.read(Reach::All, |b| u32::from(u16::from_le_bytes(b))),
            ComponentType::U32 => self.read(Reach::All, u32::from_le_bytes),
            _ => self.unchecked_floats().into_iter().map(whole).collect(),
        }
    }

    pub fn wrong_count(&self, reference: Json, needed: usize, what: &str) -> ImportError {
        let Self { json, count, .. } = self;
        reference.invalid(format_args!(
            "{json} has {count} elements for {needed} {what}"
        ))
    }

    fn finite(&self, numbers: Vec<f32>, element: impl Fn(usize) -> usize) -> Result<Vec<f32>> {
        let Some(at) = numbers.iter().position(|number| !number.is_finite()) else {
            return Ok(numbers);
        };
        let element = element(at / self.width);
        let number = numbers[at];
        let message = format!("element {element} holds {number}, which is not finite");
        Err(self.json.invalid(message))
    }

    fn element_size(&self) -> usize {
        self.width * self.component.size()
    }

    fn read_floats(&self, reach: Reach) -> Vec<f32> {
        let scaled = |number: f32, largest: f32| {
            if self.normalized {
                (number / largest).max(-1.0)
            } else {
                number
            }
        };
        match self.component {
            ComponentType::F32 => self.read(reach, f32::from_le_bytes),
            ComponentType::I8 => self.read(reach, |b| scaled(i8::from_le_bytes(b).into(), 127.0)),
            ComponentType::U8 => self.read(reach, |[byte]| scaled(byte.into(), 255.0)),
            ComponentType::I16 => {
                self.read(reach, |b| scaled(i16::from_le_bytes(b).into(), 32767.0))
            }
            ComponentType::U16 => {
                self.read(reach, |b| scaled(u16::from_le_bytes(b).into(), 65535.0))
            }
            ComponentType::U32 => self.read(reach, |b| {
                scaled(u32::from_le_bytes(b) as f32, u32::MAX as f32)
            }),
        }
    }

    /// `N` is the size of a component.
    fn read<const N: usize, T: Copy + Default>(
        &self,
        reach: Reach,
        convert: impl Fn([u8; N]) -> T,
    ) -> Vec<T> {
        let numbers = |bytes| components(bytes, &convert);
        let size = self.element_size();
        let mut all = match (reach, &self.dense) {
            (Reach::Sparse, _) => {
                return numbers(self.sparse.as_ref().map_or(&[], |s| s.values)).collect();
            }
            (_, None) => vec![T::default(); self.count * self.width],
            (_, Some((bytes, stride))) if *stride == size => numbers(bytes).collect(),
            (_, Some((bytes, stride))) => {
                let mut all = Vec::with_capacity(self.count * self.width);
                for element in bytes.chunks(*stride) {
                    all.extend(numbers(&element[..size]));
                }
                all
            }
        };
        if let Some(Sparse { indices, values }) = &self.sparse {
            for (&index, element) in indices.iter().zip(values.chunks_exact(size)) {
                let replaced = &mut all[index as usize * self.width..];
                for (old, new) in replaced.iter_mut().zip(numbers(element)) {
                    *old = new;
                }
            }
        }
        all
    }

    fn read_sparse(&self, document: &'a Document, sparse: Json) -> Result<Sparse<'a>> {
        let count = sparse.get("count").integer()?;
        if count > self.count {
            return Err(sparse.get("count").expected("at most the accessor's count"));
        }
        let packed = |json, size| elements(document, json, count, size, size);
        let indices = sparse.get("indices");
        let values = sparse.get("values");
        let component = component_type(indices)?;
        let reader = Self {
            count,
            width: 1,
            component,
            normalized: false,
            dense: Some((packed(indices, component.size())?.into(), component.size())),
            sparse: None,
            ..*self
        };
        let read = reader.integers();
        if let Some(index) = read.iter().find(|&&index| index as usize >= self.count) {
            let message = format!(
                "there is no element {index} among the accessor's {}",
                self.count
            );
            return Err(indices.invalid(message));
        }
        Ok(Sparse {
            indices: read,
            values: packed(values, self.element_size())?,
        })
    }
}

#[derive(Clone, Copy)]
enum Reach {
    All,
    Sparse,
}

fn components<'b, const N: usize, T>(
    bytes: &'b [u8],
    convert: &'b impl Fn([u8; N]) -> T,
) -> impl Iterator<Item = T> {
    bytes.as_chunks().0.iter().map(|&bytes| convert(bytes))
}

fn component_type(json: Json) -> Result<ComponentType> {
    let GenericComponentType(component) = json.get("componentType").constant()?;
    Ok(component)
}

/// The bytes from the first element to the end of the last, in an object's `bufferView`.
fn elements<'a>(
    document: &'a Document,
    json: Json,
    count: usize,
    size: usize,
    stride: usize,
) -> Result<&'a [u8]> {
    let view = document.views.index(json.get("bufferView"))?;
    let bytes = document.view_bytes(view)?;
    let start = json.get("byteOffset").integer_or(0)?;
    let Some(steps) = count.checked_sub(1) else {
        return Ok(&[]);
    };
    let end = start as u128 + steps as u128 * stride as u128 + size as u128;
    if end > bytes.len() as u128 {
        let length = bytes.len();
        return Err(json.invalid(format_args!(
            "its {count} elements run to byte {end}, past the {length} of bufferViews[{view}]"
        )));
    }
    Ok(&bytes[start..end as usize])
}
