//! JSON text as a tree, and as a source for serde that keeps to the limits.

use std::collections::HashSet;
use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess, SeqAccess,
    Unexpected,
};

use super::fault::{Fault, unknown};

/// Just short of where `serde_json` stops, with a message that names no number.
const DEEPEST: u32 = 126;
pub(super) const LONGEST_NAME: usize = 256;
const MOST_ENTRIES: usize = 256;
/// What is under these keys may have so many entries, and text of any length.
const LONG_KEYS: [&str; 18] = [
    "states",
    "transitions",
    "actions",
    "parameters",
    "note",
    "doubts",
    "$schema",
    "include",
    "positions",
    "character",
    "animations",
    "edits",
    "file",
    "bone_map",
    "image",
    "wear",
    "texture_folder",
    "output",
];
const MOST_LONG_ENTRIES: usize = 4096;

/// Unlike `serde_json`'s own, it refuses a key that is given twice, and takes `3.0` for a whole number.
#[derive(PartialEq)]
pub(super) enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let json = Parser { depth: 0 }.deserialize(&mut deserializer)?;
        deserializer.end().map(|()| json)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Object(members) => members
                .iter()
                .find(|(own, _)| own == key)
                .map(|(_, value)| value),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Parser {
    /// How many lists and objects are around the value.
    depth: u32,
}

impl Parser {
    fn inside<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == DEEPEST {
            return Err(E::custom(format_args!(
                "lists and objects are nested more than {DEEPEST} deep"
            )));
        }
        Ok(Self {
            depth: self.depth + 1,
        })
    }
}

impl<'de> DeserializeSeed<'de> for Parser {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Parser {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        let inside = self.inside()?;
        let items = std::iter::from_fn(|| items.next_element_seed(inside).transpose());
        items.collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Json, A::Error> {
        let inside = self.inside()?;
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        while let Some(key) = entries.next_key::<String>()? {
            if !seen.insert(key.clone()) {
                return Err(de::Error::custom(format_args!(
                    "the key {key:?} is given twice"
                )));
            }
            members.push((key, entries.next_value_seed(inside)?));
        }
        Ok(Json::Object(members))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub json: &'a Json,
    /// Whether it is under one of the [`LONG_KEYS`].
    pub is_long: bool,
}

impl Source<'_> {
    fn check_limits(self) -> Result<(), Fault> {
        let most = if self.is_long {
            MOST_LONG_ENTRIES
        } else {
            MOST_ENTRIES
        };
        let (count, longest) = match self.json {
            Json::Number(number) if (*number as f32).is_infinite() => {
                return Err(Fault::custom("the number is too large"));
            }
            Json::Text(text) if !self.is_long => (0, text.len()),
            Json::List(items) => (items.len(), 0),
            Json::Object(members) => (
                members.len(),
                members.iter().map(|(key, _)| key.len()).max().unwrap_or(0),
            ),
            _ => (0, 0),
        };
        if count > most {
            return Err(Fault::custom(format_args!(
                "it has {count} entries, and the limit is {most}"
            )));
        }
        if longest > LONGEST_NAME {
            return Err(Fault::custom(format_args!(
                "a name is longer than {LONGEST_NAME} bytes"
            )));
        }
        Ok(())
    }
}

impl<'de> Deserializer<'de> for Source<'de> {
    type Error = Fault;

    fn deserialize_any<V: de::Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.check_limits()?;
        match *self.json {
            Json::Null => visitor.visit_unit(),
            Json::Bool(flag) => visitor.visit_bool(flag),
            Json::Number(number) if f64::from(number as i32) == number => {
                visitor.visit_i64(number as i64)
            }
            Json::Number(number) => visitor.visit_f64(number),
            Json::Text(ref text) => visitor.visit_str(text),
            Json::List(ref items) => {
                SeqDeserializer::new(items.iter().map(|json| Self { json, ..self }))
                    .deserialize_any(visitor)
            }
            Json::Object(ref members) => {
                let member = |(key, json): &'de (String, Json)| {
                    (
                        key.as_str(),
                        Self {
                            json,
                            is_long: LONG_KEYS.contains(&key.as_str()),
                        },
                    )
                };
                MapDeserializer::new(members.iter().map(member)).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_option<V: de::Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.json {
            Json::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    /// serde would take a list for the fields in their order.
    fn deserialize_struct<V: de::Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.json {
            Json::List(_) => Err(Fault::invalid_type(Unexpected::Seq, &visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    /// `kind` is what an error calls the enum.
    fn deserialize_enum<V: de::Visitor<'de>>(
        self,
        kind: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let Json::Text(text) = self.json else {
            return Err(Fault::custom(format_args!("expected one of {names:?}")));
        };
        self.check_limits()?;
        unknown(kind, text, names).map_or_else(
            || visitor.visit_enum(text.as_str().into_deserializer()),
            |error| Err(Fault(error)),
        )
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq tuple
        tuple_struct map identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Source<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
