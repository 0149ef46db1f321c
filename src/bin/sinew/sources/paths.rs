//! A document's paths, as they are written and as they are opened.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::host;

/// It remembers how each path that it has read was written, and writes it so again.
pub struct Paths<'a> {
    document: &'a Path,
    known: RefCell<Vec<(PathBuf, String)>>,
}

impl<'a> Paths<'a> {
    pub fn new(document: &'a Path) -> Self {
        Self {
            known: RefCell::default(),
            document,
        }
    }

    /// Two ways to write one file give one path.
    pub fn read(&self, written: &str) -> PathBuf {
        let path = host::beside(self.document, &written.replace('\\', "/"));
        let mut known = self.known.borrow_mut();
        if let Some((same, _)) = known
            .iter()
            .find(|(own, _)| *own == path || host::is_same_file(own, &path))
        {
            return same.clone();
        }
        known.push((path.clone(), written.to_owned()));
        path
    }

    pub fn write(&self, path: &Path) -> String {
        let known = self.known.borrow();
        let same = known.iter().find(|(own, _)| own == path);
        same.map_or_else(
            || host::relative(self.document, path),
            |(_, written)| written.clone(),
        )
    }
}
