//! JSON as one flat list of tokens. Against `serde_json::Value` it takes a fraction of the time and
//! memory, stops at a limit, and knows each value's place.

use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::import::error::{ErrorKind, ImportError, Result, quoted};
use crate::import::limits::{Allowance, Limits, allowance};

/// No glTF object comes near this many members. It keeps a look-up's time constant.
pub(super) const MOST_MEMBERS: usize = 1024;

pub(in crate::import) struct Tree<'a> {
    /// Depth first, from the root.
    pub(super) tokens: Vec<Token>,
    source: &'a str,
    /// The strings that had escapes, end to end. Spans count it as following `source`.
    unescaped: String,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub parent: u32,
    /// For an item of a list, `start` is its index.
    pub key: Span,
    pub value: Value,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    length: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Value {
    Null,
    Flag(bool),
    /// An `f64`, without the alignment that would make every token a third larger.
    Number([u8; 8]),
    Text(Span),
    /// `end` is the first token after all that the list or object holds.
    List {
        end: u32,
    },
    Object {
        end: u32,
    },
}

impl Token {
    /// The index after this token, whose own is `at`, and all that it holds.
    #[inline]
    pub fn next_sibling(&self, at: u32) -> u32 {
        match self.value {
            Value::List { end } | Value::Object { end } => end,
            _ => at + 1,
        }
    }
}

impl<'a> Tree<'a> {
    pub fn parse(json: &'a str, limits: &Limits) -> Result<Self> {
        Allowance::new("file_bytes", (u32::MAX / 2).into()).spend(json.len() as u64)?;
        let mut parser = Parser {
            tree: Self {
                tokens: Vec::new(),
                source: json,
                unescaped: String::new(),
            },
            values: allowance!(limits, json_values),
            limits: *limits,
            refusal: None,
        };
        // Binary files pad their JSON with zeros as often as with the spaces that are asked for.
        let json = json.trim_end_matches(['\0', ' ', '\n', '\r']);
        let mut reader = serde_json::Deserializer::from_str(json);
        let root = Slot {
            parser: &mut parser,
            parent: 0,
            key: Span::default(),
            depth: 1,
        };
        match root.deserialize(&mut reader).and_then(|()| reader.end()) {
            Ok(()) => Ok(parser.tree),
            Err(error) => Err(parser.refusal.unwrap_or_else(|| {
                let (kind, fault) = if error.is_eof() {
                    (ErrorKind::Truncated, "truncated")
                } else {
                    (ErrorKind::Syntax, "not well formed")
                };
                let near = quoted(excerpt(json, &error));
                ImportError::new(
                    kind,
                    format_args!("the JSON is {fault}: {error}, near {near}"),
                )
            })),
        }
    }

    #[inline]
    pub(super) fn text(&self, span: Span) -> &str {
        let start = span.start as usize;
        let length = span.length as usize;
        match start.checked_sub(self.source.len()) {
            None => &self.source[start..start + length],
            Some(start) => &self.unescaped[start..start + length],
        }
    }

    /// The last member with this key of the object whose tokens run from `object` to `end`.
    #[inline]
    pub(super) fn member(&self, object: u32, end: u32, key: &str) -> Option<u32> {
        let mut at = object + 1;
        let mut found = None;
        for _ in 0..MOST_MEMBERS {
            if at >= end {
                break;
            }
            let token = &self.tokens[at as usize];
            if token.key.length as usize == key.len() && self.text(token.key) == key {
                found = Some(at);
            }
            at = token.next_sibling(at);
        }
        found
    }

    /// The parser lends a string straight from the source, unless it had to unescape it.
    #[inline]
    fn keep(&mut self, text: &str) -> Span {
        let mut start = text
            .as_ptr()
            .addr()
            .wrapping_sub(self.source.as_ptr().addr());
        if start >= self.source.len() {
            start = self.source.len() + self.unescaped.len();
            self.unescaped.push_str(text);
        }
        Span {
            start: start as u32,
            length: text.len() as u32,
        }
    }
}

/// The text around an error, since a column is little help in a file of one line.
fn excerpt<'a>(json: &'a str, error: &serde_json::Error) -> &'a str {
    const REACH: usize = 20;
    let line = json
        .lines()
        .nth(error.line().saturating_sub(1))
        .unwrap_or_default();
    let [start, end] = [error.column().saturating_sub(REACH), error.column() + REACH];
    line[line.floor_char_boundary(start)..line.floor_char_boundary(end)].trim()
}

struct Parser<'a> {
    tree: Tree<'a>,
    values: Allowance,
    limits: Limits,
    /// Carries a typed error past serde's.
    refusal: Option<ImportError>,
}

/// Where the next value belongs.
struct Slot<'p, 'a> {
    parser: &'p mut Parser<'a>,
    parent: u32,
    key: Span,
    depth: u64,
}

impl<'a> Slot<'_, 'a> {
    #[inline(always)]
    fn fill<E: de::Error>(&mut self, value: Value) -> Result<(), E> {
        let Parser { values, limits, .. } = &self.parser;
        let nesting = || allowance!(limits, nesting).spend(self.depth);
        if let Err(refusal) = values.spend(1).and_then(|()| nesting()) {
            self.parser.refusal = Some(refusal);
            return Err(E::custom("past a limit"));
        }
        let Self { parent, key, .. } = *self;
        self.parser.tree.tokens.push(Token { parent, key, value });
        Ok(())
    }

    fn next_token(&self) -> u32 {
        self.parser.tree.tokens.len() as u32
    }

    fn child(&mut self, parent: u32, key: Span) -> Slot<'_, 'a> {
        Slot {
            parser: self.parser,
            parent,
            key,
            depth: self.depth + 1,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Slot<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Slot<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: de::Error>(mut self) -> Result<(), E> {
        self.fill(Value::Null)
    }

    fn visit_bool<E: de::Error>(mut self, flag: bool) -> Result<(), E> {
        self.fill(Value::Flag(flag))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.visit_f64(number as f64)
    }

    fn visit_f64<E: de::Error>(mut self, number: f64) -> Result<(), E> {
        self.fill(Value::Number(number.to_ne_bytes()))
    }

    fn visit_str<E: de::Error>(mut self, text: &str) -> Result<(), E> {
        let span = self.parser.tree.keep(text);
        self.fill(Value::Text(span))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let at = self.next_token();
        self.fill(Value::Null)?;
        let mut key = Span::default();
        while items.next_element_seed(self.child(at, key))?.is_some() {
            key.start += 1;
        }
        let end = self.next_token();
        self.parser.tree.tokens[at as usize].value = Value::List { end };
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<(), A::Error> {
        let at = self.next_token();
        self.fill(Value::Null)?;
        while let Some(key) = members.next_key_seed(Key(&mut self.parser.tree))? {
            members.next_value_seed(self.child(at, key))?;
        }
        let end = self.next_token();
        self.parser.tree.tokens[at as usize].value = Value::Object { end };
        Ok(())
    }
}

struct Key<'p, 'a>(&'p mut Tree<'a>);

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = Span;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Span, D::Error> {
        reader.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_, '_> {
    type Value = Span;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Span, E> {
        Ok(self.0.keep(key))
    }
}
