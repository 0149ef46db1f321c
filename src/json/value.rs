//! JSON values that know their paths, and are taken apart with an error for whatever is unexpected.

use std::collections::BTreeMap;
use std::ops::Range;

use super::origin::Origin;
use super::tree::Json;
use crate::error::{Error, find_name};

/// Any object may have this key, since JSON has no comments.
pub(crate) const NOTE: &str = "note";
const LONGEST_NAME: usize = 256;
const LONGEST_LIST: usize = 256;

#[derive(Clone)]
pub(crate) struct Value<'a> {
    pub json: &'a Json,
    pub origin: Origin,
}

impl<'a> Value<'a> {
    pub fn fault(&self, reason: impl ToString) -> Error {
        self.origin.locate(Error::invalid("", reason))
    }

    pub fn expected(&self, wanted: &str) -> Error {
        let found = match self.json {
            Json::Null => "null".to_owned(),
            Json::Bool(flag) => flag.to_string(),
            Json::Number(number) => format!("the number {number:?}"),
            Json::Text(_) => "text in quotes".to_owned(),
            Json::List(items) => format!("a list of {}", items.len()),
            Json::Object(_) => "an object".to_owned(),
        };
        self.fault(format_args!("expected {wanted}, and found {found}"))
    }

    pub fn flag(&self) -> Result<bool, Error> {
        match *self.json {
            Json::Bool(flag) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    pub fn number(&self) -> Result<f32, Error> {
        match *self.json {
            Json::Number(number) if (number as f32).is_finite() => Ok(number as f32),
            Json::Number(_) => Err(self.fault("the number is too large")),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn int(&self) -> Result<i32, Error> {
        match *self.json {
            Json::Number(number) if f64::from(number as i32) == number => Ok(number as i32),
            _ => Err(self.expected("a whole number of 32 bits")),
        }
    }

    pub fn name(&self) -> Result<&'a str, Error> {
        match self.json {
            Json::Text(text) => self.checked_name(text),
            _ => Err(self.expected("a name in quotes")),
        }
    }

    /// A node by its name, which `find` looks up, or by its index among `count`.
    pub fn node(
        &self,
        count: usize,
        find: impl FnOnce(&str) -> Result<usize, Error>,
    ) -> Result<usize, Error> {
        match *self.json {
            Json::Text(_) => find(self.name()?).map_err(|error| self.origin.locate(error)),
            Json::Number(number) => usize::try_from(self.int()?)
                .ok()
                .filter(|&node| node < count)
                .ok_or_else(|| self.fault(format_args!("there is no node {number}"))),
            _ => Err(self.expected("a node's name or index")),
        }
    }

    pub fn choice<T: Copy>(&self, kind: &'static str, options: &[(&str, T)]) -> Result<T, Error> {
        let found = find_name(kind, self.name()?, options.iter().map(|(name, _)| *name));
        Ok(options[found.map_err(|error| self.origin.locate(error))?].1)
    }

    pub fn pair(&self, wanted: &str) -> Result<[Self; 2], Error> {
        let items = self.list().ok().and_then(|items| items.try_into().ok());
        items.ok_or_else(|| self.expected(wanted))
    }

    pub fn span(&self) -> Result<Range<f32>, Error> {
        let [start, end] = self.pair("[start, end]")?;
        Ok(start.number()?..end.number()?)
    }

    pub fn list(&self) -> Result<Vec<Self>, Error> {
        self.list_of_up_to(LONGEST_LIST)
    }

    pub fn list_of_up_to(&self, most: usize) -> Result<Vec<Self>, Error> {
        let Json::List(items) = self.json else {
            return Err(self.expected("a list"));
        };
        self.check_count(items.len(), most)?;
        let item = |(index, json)| Self {
            json,
            origin: self.origin.index(index),
        };
        Ok(items.iter().enumerate().map(item).collect())
    }

    /// A list's items, or else the value itself.
    pub fn one_or_more(&self) -> Result<Vec<Self>, Error> {
        match self.json {
            Json::List(_) => self.list(),
            _ => Ok(vec![self.clone()]),
        }
    }

    /// The members of an object whose keys are names, apart from a note.
    pub fn named(&self) -> Result<Vec<(&'a str, Self)>, Error> {
        self.named_up_to(LONGEST_LIST)
    }

    pub fn named_up_to(&self, most: usize) -> Result<Vec<(&'a str, Self)>, Error> {
        let members = self.members()?;
        self.check_count(members.len(), most)?;
        let member = |(key, json): (&'a String, &'a Json)| {
            Ok((
                self.checked_name(key)?,
                Self {
                    json,
                    origin: self.origin.key(key),
                },
            ))
        };
        let is_note =
            |(key, json): &(&String, &Json)| *key == NOTE && matches!(json, Json::Text(_));
        members
            .iter()
            .filter(|member| !is_note(member))
            .map(member)
            .collect()
    }

    /// Refuses any key but these.
    pub fn object(&self, keys: &[&str]) -> Result<Object<'a>, Error> {
        for (key, value) in self.named()? {
            if let Err(unknown) = find_name("key", key, keys.iter().copied().chain([NOTE])) {
                return Err(value.fault(format_args!(
                    "{unknown}. The keys here are {}",
                    keys.join(", ")
                )));
            }
        }
        Ok(Object(self.clone()))
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        let json = self.members().ok()?.get(key)?;
        Some(Self {
            json,
            origin: self.origin.key(key),
        })
    }

    fn members(&self) -> Result<&'a BTreeMap<String, Json>, Error> {
        match self.json {
            Json::Object(members) => Ok(members),
            _ => Err(self.expected("an object")),
        }
    }

    fn checked_name(&self, name: &'a str) -> Result<&'a str, Error> {
        if name.len() > LONGEST_NAME {
            return Err(self.fault(format_args!("a name is longer than {LONGEST_NAME} bytes")));
        }
        Ok(name)
    }

    fn check_count(&self, count: usize, most: usize) -> Result<(), Error> {
        if count > most {
            return Err(self.fault(format_args!(
                "it has {count} entries, and the limit is {most}"
            )));
        }
        Ok(())
    }
}

/// An object whose keys are all known.
pub(crate) struct Object<'a>(pub Value<'a>);

impl<'a> Object<'a> {
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.0.get(key)
    }

    pub fn required(&self, key: &str) -> Result<Value<'a>, Error> {
        self.get(key)
            .ok_or_else(|| self.0.fault(format_args!("it needs {key:?}")))
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Value<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).map(|value| read(&value)).transpose()
    }

    /// What `read` gives for a key, or the empty one of that without the key.
    pub fn or_default<T: Default>(
        &self,
        key: &str,
        read: impl FnOnce(&Value<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        Ok(self.optional(key, read)?.unwrap_or_default())
    }

    /// The only one of `keys` that it has, if any.
    pub fn at_most_one_of(
        &self,
        keys: &[&'static str],
    ) -> Result<Option<(&'static str, Value<'a>)>, Error> {
        let mut present = keys.iter().filter_map(|&key| Some((key, self.get(key)?)));
        match (present.next(), present.next()) {
            (Some((first, _)), Some((second, _))) => Err(self
                .0
                .fault(format_args!("it cannot have both {first:?} and {second:?}"))),
            (only, _) => Ok(only),
        }
    }

    /// Fails if it has `key`, unless that `applies`.
    pub fn allow(&self, key: &str, applies: bool, only_to: &str) -> Result<(), Error> {
        match self.get(key) {
            Some(value) if !applies => {
                Err(value.fault(format_args!("it applies only to {only_to}")))
            }
            _ => Ok(()),
        }
    }
}
