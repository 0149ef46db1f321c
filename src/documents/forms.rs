//! The forms that entries of any file take.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};

use super::tree::LONGEST_NAME;
use crate::error::Origin;
use crate::skeleton::{NodeRef, Skeleton};

const NOTE: &str = "note";

/// Defines a struct for a JSON object, with a `note` and a `new` that takes the required keys. An optional key is left out
/// while it has its default.
macro_rules! object {
    (
        $(#[$meta:meta])*
        $name:ident {
            $(required { $($(#[$required_meta:meta])* $required:ident: $required_type:ty,)+ })?
            optional { $($(#[$optional_meta:meta])* $optional:ident: $optional_type:ty,)* }
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, expecting = "an object")]
        #[non_exhaustive]
        pub struct $name {
            $($($(#[$required_meta])* pub $required: $required_type,)+)?
            /// Any text, in place of a comment.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            pub note: Option<String>,
            $(
                $(#[$optional_meta])*
                #[serde(default, skip_serializing_if = "super::forms::is_default")]
                pub $optional: $optional_type,
            )*
        }

        impl $name {
            /// With only the keys that it needs.
            #[allow(clippy::new_without_default, reason = "only some need none")]
            pub fn new($($($required: $required_type),+)?) -> Self {
                Self { $($($required,)+)? note: None, $($optional: Default::default(),)* }
            }
        }
    };
}
pub(super) use object;

/// Defines an enum for a value that may be written in several ways, and reads it by the kind of JSON that is there. serde's
/// untagged enums would try each variant, and lose the error of the one that was meant.
macro_rules! union {
    (
        $(#[$meta:meta])*
        $name:ident $(<$($generic:ident),+>)?, $expected:literal {
            $($(#[$variant_meta:meta])* $($kind:ident)|+ => $variant:ident $(($inner:ty))?,)+
        }
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        $(#[$meta])*
        #[serde(untagged)]
        pub enum $name $(<$($generic),+>)? {
            $($(#[$variant_meta])* $variant $(($inner))?,)+
        }

        impl<'de $($(, $generic: serde::Deserialize<'de>)+)?> serde::Deserialize<'de> for $name $(<$($generic),+>)? {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                source.deserialize_any(super::forms::Reader::<Self>(std::marker::PhantomData))
            }
        }

        impl<'de $($(, $generic: serde::Deserialize<'de>)+)?> serde::de::Visitor<'de>
            for super::forms::Reader<$name $(<$($generic),+>)?>
        {
            type Value = $name $(<$($generic),+>)?;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($expected)
            }

            $($(super::forms::union!(@$kind $name::$variant);)+)+
        }
    };
    (@nothing $make:path) => {
        fn visit_unit<E: serde::de::Error>(self) -> Result<Self::Value, E> {
            Ok($make)
        }
    };
    (@null $make:path) => {
        fn visit_unit<E: serde::de::Error>(self) -> Result<Self::Value, E> {
            serde::Deserialize::deserialize(serde::de::value::UnitDeserializer::new()).map($make)
        }
    };
    (@flag $make:path) => { super::forms::union!(@scalar $make, visit_bool: bool); };
    (@number $make:path) => { super::forms::union!(@scalar $make, visit_i64: i64, visit_u64: u64, visit_f64: f64); };
    (@text $make:path) => { super::forms::union!(@scalar $make, visit_str: &str); };
    (@scalar $make:path, $($visit:ident: $scalar:ty),+) => {$(
        fn $visit<E: serde::de::Error>(self, value: $scalar) -> Result<Self::Value, E> {
            serde::Deserialize::deserialize(serde::de::IntoDeserializer::into_deserializer(value)).map($make)
        }
    )+};
    (@list $make:path) => {
        fn visit_seq<A: serde::de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
            serde::Deserialize::deserialize(serde::de::value::SeqAccessDeserializer::new(items)).map($make)
        }
    };
    (@object $make:path) => {
        fn visit_map<A: serde::de::MapAccess<'de>>(self, members: A) -> Result<Self::Value, A::Error> {
            serde::Deserialize::deserialize(serde::de::value::MapAccessDeserializer::new(members)).map($make)
        }
    };
}
pub(super) use union;

/// Defines an enum for a choice among names. `$kind` is what an error calls it.
macro_rules! names {
    ($(#[$meta:meta])* $name:ident, $kind:literal { $($(#[$variant_meta:meta])* $variant:ident,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
        #[serde(rename = $kind, rename_all = "snake_case", expecting = "a name in quotes")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
        }
    };
}
pub(super) use names;

pub(super) struct Reader<T>(pub PhantomData<T>);

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

union! {
    /// A node.
    NodeEntry, "a node's name or index" {
        /// Its name, or that of a humanoid's bone.
        text => Name(String),
        /// Its index.
        number => Index(u32),
    }
}

impl NodeEntry {
    /// The node's name, or its index if the name is empty, too long for a file, or also another node's.
    ///
    /// # Panics
    /// If there is no such node.
    pub fn of(skeleton: &Skeleton, node: usize) -> Self {
        let name = skeleton.name(node);
        let namesakes = skeleton
            .depth_first()
            .filter(|&other| skeleton.name(other) == name);
        if (1..=LONGEST_NAME).contains(&name.len()) && namesakes.count() == 1 {
            Self::Name(name.to_owned())
        } else {
            Self::Index(node as u32)
        }
    }
}

impl From<&NodeEntry> for NodeRef {
    fn from(entry: &NodeEntry) -> Self {
        match entry {
            NodeEntry::Name(name) => name.into(),
            NodeEntry::Index(index) => (*index as usize).into(),
        }
    }
}

union! {
    /// An object, or just the value that matters most in it.
    #[cfg_attr(test, schemars(inline))]
    ShortOr<S, F>, "a value or an object" {
        /// The value alone.
        flag | number | text => Short(S),
        /// The object.
        object => Full(F),
    }
}

impl<S, F: Clone> ShortOr<S, F> {
    /// The object, which `lengthen` makes from a value that stands alone.
    pub fn full(&self, lengthen: impl FnOnce(&S) -> F) -> F {
        match self {
            Self::Short(short) => lengthen(short),
            Self::Full(full) => full.clone(),
        }
    }
}

union! {
    /// A list, or its only item.
    #[cfg_attr(test, schemars(inline))]
    OneOrMore<T>, "a value or a list" {
        /// The item alone.
        flag | number | text | object => One(T),
        /// The list.
        list => More(Vec<T>),
    }
}

impl<T> Default for OneOrMore<T> {
    fn default() -> Self {
        Self::More(Vec::new())
    }
}

impl<T> FromIterator<T> for OneOrMore<T> {
    /// An only item stands alone.
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = <[T; 1]>::try_from(Vec::from_iter(items));
        items.map_or_else(Self::More, |[only]| Self::One(only))
    }
}

impl<T> OneOrMore<T> {
    /// The items, however they were written.
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::More(all) => all,
        }
    }

    /// `origin` is the whole value's.
    pub(crate) fn located(&self, origin: Origin) -> impl Iterator<Item = (&T, Origin)> {
        let is_list = matches!(self, Self::More(_));
        let items = self.as_slice().iter().enumerate();
        items.map(move |(index, item)| {
            (
                item,
                if is_list {
                    origin.index(index)
                } else {
                    origin.clone()
                },
            )
        })
    }
}

union! {
    /// What is under the key `note`, which may also be an entry's name.
    NoteOr<T>, "text" {
        /// Text is always a note.
        text => Note(String),
        /// Anything else.
        null | flag | number | list | object => Entry(T),
    }
}

/// An object whose keys are names, in the order that they were written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Named<T> {
    /// Any text, in place of a comment.
    pub note: Option<String>,
    /// No name comes twice.
    pub entries: Vec<(String, T)>,
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self {
            note: None,
            entries: Vec::new(),
        }
    }
}

impl<T> FromIterator<(String, T)> for Named<T> {
    /// Of entries with one name, the last counts.
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let mut named = Self::default();
        entries
            .into_iter()
            .for_each(|(name, entry)| named.insert(&name, entry));
        named
    }
}

impl<T> Named<T> {
    /// The entry with this name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.entries
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, entry)| entry)
    }

    /// The same, to be changed.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        let mut entries = self.entries.iter_mut();
        entries.find(|(own, _)| own == name).map(|(_, entry)| entry)
    }

    /// Puts an entry in the place of its namesake, or else last.
    pub fn insert(&mut self, name: &str, entry: T) {
        match self.get_mut(name) {
            Some(own) => *own = entry,
            None => self.entries.push((name.to_owned(), entry)),
        }
    }

    /// Takes an entry out, and keeps the order of the others.
    pub fn remove(&mut self, name: &str) -> Option<T> {
        let index = self.entries.iter().position(|(own, _)| own == name)?;
        Some(self.entries.remove(index).1)
    }

    /// In order of name, since tools may put an object's keys in any order. `origin` is the object's.
    pub(crate) fn sorted(&self, origin: &Origin) -> Vec<(&str, &T, Origin)> {
        let mut all = Vec::from_iter(
            self.entries
                .iter()
                .map(|(name, entry)| (name.as_str(), entry, origin.key(name))),
        );
        all.sort_by_key(|&(name, ..)| name);
        all
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, sink: S) -> Result<S::Ok, S::Error> {
        let mut object = sink.serialize_map(None)?;
        self.note
            .iter()
            .try_for_each(|note| object.serialize_entry(NOTE, note))?;
        self.entries
            .iter()
            .try_for_each(|(name, entry)| object.serialize_entry(name, entry))?;
        object.end()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_map(Reader::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reader<Named<T>> {
    type Value = Named<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Named<T>, A::Error> {
        let mut named = Named::default();
        while let Some(name) = members.next_key::<String>()? {
            match if name == NOTE {
                members.next_value()?
            } else {
                NoteOr::Entry(members.next_value()?)
            } {
                NoteOr::Note(note) => named.note = Some(note),
                NoteOr::Entry(entry) => named.entries.push((name, entry)),
            }
        }
        Ok(named)
    }
}

#[cfg(test)]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Named<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Named {}", T::schema_id()).into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let entry = generator.subschema_for::<T>();
        schemars::json_schema!({"type": "object", "properties": {"note": true}, "additionalProperties": entry})
    }
}
