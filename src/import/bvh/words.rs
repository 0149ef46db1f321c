//! A BVH file's text as words and lines, with errors that give the line.

use std::fmt::Display;

use crate::import::error::{ErrorKind, ImportError, Result, quoted};

#[derive(Clone)]
pub(super) struct Words<'a> {
    rest: &'a str,
    /// Counted from 1.
    pub line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            // Old DOS programs end a file with Ctrl-Z.
            rest: text.trim_end_matches(|letter: char| {
                matches!(letter, '\u{1a}' | '\0') || letter.is_whitespace()
            }),
            line: 1,
        }
    }

    pub fn place(&self) -> String {
        format!("line {}", self.line)
    }

    pub fn error(&self, kind: ErrorKind, message: impl Display) -> ImportError {
        ImportError::new(kind, message).at(self.place())
    }

    pub fn unexpected(&self, wanted: &str, found: &str) -> ImportError {
        if found.is_empty() {
            return self.error(
                ErrorKind::Truncated,
                format_args!("the file ends where {wanted} should be"),
            );
        }
        self.error(
            ErrorKind::Syntax,
            format_args!("expected {wanted}, and found {}", quoted(found)),
        )
    }

    /// Passes over white space. A line ends in LF, CR or both.
    fn skip(&mut self) {
        let start = self.rest.trim_start();
        let blank = &self.rest[..self.rest.len() - start.len()];
        self.line += blank.matches(['\n', '\r']).count() - blank.matches("\r\n").count();
        self.rest = start;
    }

    fn take(&mut self, length: Option<usize>) -> &'a str {
        let (taken, rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Empty at the end of the file. A brace or a colon is a word of its own.
    pub fn word(&mut self) -> &'a str {
        self.skip();
        let end = self
            .rest
            .find(|letter: char| letter.is_whitespace() || matches!(letter, '{' | '}' | ':'));
        self.take(end.map(|end| end.max(1)))
    }

    /// Takes the next word if it is this one, in any letter case.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let is_next = ahead.word().eq_ignore_ascii_case(keyword);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        let word = self.word();
        if word.eq_ignore_ascii_case(keyword) {
            Ok(())
        } else {
            Err(self.unexpected(&quoted(keyword), word))
        }
    }

    /// The rest of the line up to any brace, since a name may have spaces.
    pub fn name(&mut self) -> &'a str {
        self.take(self.rest.find(['\n', '\r', '{'])).trim()
    }

    /// The next line that is not blank, or nothing at the end of the file.
    pub fn row(&mut self) -> &'a str {
        self.skip();
        self.take(self.rest.find(['\n', '\r']))
    }

    pub fn number(&mut self) -> Result<f32> {
        let word = self.word();
        self.parse(word)
    }

    pub fn parse(&self, word: &str) -> Result<f32> {
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| {
            if !word.contains(',') || word.replacen(',', ".", 1).parse::<f32>().is_err() {
                return self.unexpected("a number", word);
            }
            let message = format_args!(
                "{} has a decimal comma, and BVH needs a point; export with English number settings, or replace the commas",
                quoted(word)
            );
            self.error(ErrorKind::Syntax, message)
        })
    }

    pub fn count(&mut self) -> Result<usize> {
        let word = self.word();
        word.parse::<u64>()
            .map(|count| count.try_into().unwrap_or(usize::MAX))
            .map_err(|_| self.unexpected("a whole number", word))
    }
}
