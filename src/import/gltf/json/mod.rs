//! Reads JSON values on demand, so that a fault in what Sinew never uses costs nothing, and a fault
//! in what it does use comes with its place.

mod tree;

use std::fmt;

use gltf::json::validation::Checked;
use serde::Deserialize;
use serde::de::IntoDeserializer;
pub(in crate::import) use tree::Tree;
use tree::{MOST_MEMBERS, Token, Value};

use crate::import::error::{ErrorKind, ImportError, Result, quoted};

/// A value that may be absent; `null` counts as absent. It displays as its place.
#[derive(Clone, Copy)]
pub(in crate::import) struct Json<'a> {
    tree: &'a Tree<'a>,
    at: u32,
    /// If set, the value is this member, which the token `at` lacks.
    absent: Option<&'static str>,
}

impl<'a> Json<'a> {
    pub fn root(tree: &'a Tree<'a>) -> Self {
        Self {
            tree,
            at: 0,
            absent: None,
        }
    }

    /// An object's member. Of two with one key the later counts, as the specification asks.
    #[inline]
    pub fn get(self, key: &'static str) -> Self {
        self.find(key).unwrap_or(Self {
            absent: self.absent.or(Some(key)),
            ..self
        })
    }

    /// As [`get`](Self::get), for a key made at run time.
    #[inline]
    pub fn find(self, key: &str) -> Option<Self> {
        let Value::Object { end } = self.value() else {
            return None;
        };
        let at = self.tree.member(self.at, end, key)?;
        Some(Self { at, ..self })
    }

    pub fn extension(self, name: &'static str) -> Self {
        self.get("extensions").get(name)
    }

    #[inline]
    pub fn exists(self) -> bool {
        !matches!(self.value(), Value::Null)
    }

    #[inline]
    pub fn present(self) -> Option<Self> {
        self.exists().then_some(self)
    }

    /// An index, unless it is absent or the -1 that early VRM exporters wrote for none.
    #[inline]
    pub fn set(self) -> Option<Self> {
        self.present().filter(|json| json.number() != Some(-1.0))
    }

    /// The members of an object; anything else has none.
    #[inline]
    pub fn members(self) -> impl Iterator<Item = Self> + Clone {
        let end = match self.value() {
            Value::Object { end } => end,
            _ => 0,
        };
        self.children(end).take(MOST_MEMBERS)
    }

    /// The key of one of an object's [`members`](Self::members).
    pub fn key(self) -> &'a str {
        self.tree.text(self.token().key)
    }

    /// The items of a list; an absent one has none.
    pub fn items(self) -> Result<impl Iterator<Item = Self> + Clone> {
        match self.value() {
            Value::List { end } => Ok(self.children(end)),
            Value::Null => Ok(self.children(0)),
            _ => Err(self.expected("a list")),
        }
    }

    #[inline]
    pub fn text(self) -> Option<&'a str> {
        match self.value() {
            Value::Text(span) => Some(self.tree.text(span)),
            _ => None,
        }
    }

    /// An object's name, or else an empty one.
    pub fn name(self) -> &'a str {
        self.get("name").text().unwrap_or_default()
    }

    pub fn is_true(self) -> bool {
        matches!(self.value(), Value::Flag(true))
    }

    pub fn flag_or(self, default: bool) -> Result<bool> {
        match self.value() {
            Value::Flag(flag) => Ok(flag),
            _ if self.exists() => Err(self.expected("true or false")),
            _ => Ok(default),
        }
    }

    #[inline]
    pub fn number(self) -> Option<f64> {
        match self.value() {
            Value::Number(bytes) => Some(f64::from_ne_bytes(bytes)),
            _ => None,
        }
    }

    /// A whole number that fits 32 bits, however it is spelled: `3`, `3.0` or `3e0`.
    #[inline]
    pub fn integer(self) -> Result<usize> {
        match self.number() {
            Some(number) if f64::from(number as u32) == number => Ok(number as usize),
            _ => Err(self.expected("a whole number from 0 to 4294967295")),
        }
    }

    #[inline]
    pub fn integer_or(self, default: usize) -> Result<usize> {
        self.present().map_or(Ok(default), Self::integer)
    }

    pub fn float(self) -> Result<f32> {
        let number = self.number().map(|number| number as f32);
        number
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.expected("a finite 32-bit number"))
    }

    /// A list of exactly `N` finite numbers.
    pub fn floats<const N: usize>(self) -> Result<[f32; N]> {
        let numbers: Result<Vec<f32>> = self.items()?.take(N + 1).map(Self::float).collect();
        let wrong_length = |_| self.invalid(format_args!("expected a list of {N} numbers"));
        numbers?.try_into().map_err(wrong_length)
    }

    pub fn floats_or<const N: usize>(self, default: [f32; N]) -> Result<[f32; N]> {
        self.present().map_or(Ok(default), Self::floats)
    }

    /// One of the constants of a glTF enumeration.
    pub fn constant<T>(self) -> Result<T>
    where
        Checked<T>: Deserialize<'a>,
    {
        let read: Option<Result<_, serde::de::value::Error>> = match self.text() {
            Some(text) => Some(Checked::deserialize(text.into_deserializer())),
            None => self
                .integer_if_any()
                .map(|number| Checked::deserialize(number.into_deserializer())),
        };
        match read {
            Some(Ok(Checked::Valid(constant))) => Ok(constant),
            _ => Err(self.expected("one of glTF's constants")),
        }
    }

    pub fn constant_or<T>(self, default: T) -> Result<T>
    where
        Checked<T>: Deserialize<'a>,
    {
        self.present().map_or(Ok(default), Self::constant)
    }

    pub fn error(self, kind: ErrorKind, message: impl fmt::Display) -> ImportError {
        ImportError::new(kind, message).at(self)
    }

    pub fn invalid(self, message: impl fmt::Display) -> ImportError {
        self.error(ErrorKind::Invalid, message)
    }

    #[cold]
    pub fn expected(self, wanted: &str) -> ImportError {
        let found = match self.value() {
            Value::Null => "nothing".to_owned(),
            Value::Flag(flag) => flag.to_string(),
            Value::Number(bytes) => format!("{:?}", f64::from_ne_bytes(bytes)),
            Value::Text(span) => quoted(self.tree.text(span)),
            Value::List { .. } => "a list".to_owned(),
            Value::Object { .. } => "an object".to_owned(),
        };
        let found = found.strip_suffix(".0").unwrap_or(&found);
        self.invalid(format_args!("expected {wanted}, found {found}"))
    }

    fn integer_if_any(self) -> Option<u64> {
        self.number()?;
        self.integer().ok().map(|number| number as u64)
    }

    #[inline]
    fn token(self) -> Token {
        self.tree.tokens[self.at as usize]
    }

    #[inline]
    fn value(self) -> Value {
        self.absent.map_or(self.token().value, |_| Value::Null)
    }

    #[inline]
    fn children(self, end: u32) -> impl Iterator<Item = Self> + Clone {
        let within = move |at| (at < end).then_some(Self { at, ..self });
        std::iter::successors(within(self.at + 1), move |child| {
            within(child.token().next_sibling(child.at))
        })
    }
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (at, absent) = match self.absent {
            Some(_) => (self.at, None),
            None if self.at == 0 => return Ok(()),
            None => (self.token().parent, None),
        };
        let parent = Self {
            at,
            absent,
            ..*self
        };
        let dot = if at == 0 { "" } else { "." };
        match (self.absent, parent.value()) {
            (Some(key), _) => write!(f, "{parent}{dot}{key}"),
            (_, Value::List { .. }) => write!(f, "{parent}[{}]", self.token().key.start),
            _ => write!(f, "{parent}{dot}{:.80}", self.key()),
        }
    }
}

/// A list of objects that others refer to by index, such as the file's `nodes`.
pub(in crate::import) struct Table<'a> {
    list: Json<'a>,
    noun: &'static str,
    tokens: Vec<u32>,
}

impl<'a> Table<'a> {
    pub fn new(list: Json<'a>, noun: &'static str) -> Result<Self> {
        let tokens = list.items()?.map(|item| match item.value() {
            Value::Object { .. } => Ok(item.at),
            _ => Err(item.expected("an object")),
        });
        let tokens = tokens.collect::<Result<_>>()?;
        Ok(Self { list, noun, tokens })
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn at(&self, index: usize) -> Json<'a> {
        Json {
            at: self.tokens[index],
            ..self.list
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Json<'a>> {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The index that `reference` holds, if this table has it.
    pub fn index(&self, reference: Json) -> Result<usize> {
        self.check(reference.integer()?)
            .map_err(|error| error.at(reference))
    }

    pub fn check(&self, index: usize) -> Result<usize> {
        let noun = self.noun;
        let count = self.len();
        if index < count {
            return Ok(index);
        }
        let message = format!("there is no {noun} {index} among {count}");
        Err(ImportError::new(ErrorKind::Invalid, message))
    }

    /// The object whose index `reference` holds.
    pub fn follow(&self, reference: Json) -> Result<Json<'a>> {
        Ok(self.at(self.index(reference)?))
    }
}
