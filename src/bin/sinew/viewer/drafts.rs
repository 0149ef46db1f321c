//! Unsaved work, kept aside after each step so that it outlives a crash.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;

use anyhow::Result;
use web_time::{SystemTime, UNIX_EPOCH};

use super::saving::Contents;
use crate::host::DraftStore;

/// A draft's name tells its document, when its viewer started, and the version of the file that it was made from.
pub struct Drafts {
    store: DraftStore,
    started: u128,
    /// The name of this viewer's draft, and what that holds.
    kept: Option<(String, Contents)>,
    /// The name and the text of one that an earlier viewer left for this document.
    pub found: Option<(String, String)>,
}

fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

fn prefix(document: &Path) -> String {
    let path = std::path::absolute(document).unwrap_or(document.to_owned());
    format!("{:016x}-", fingerprint(path))
}

fn suffix(file: &[u8]) -> String {
    format!("-{:016x}.json", fingerprint(file))
}

impl Drafts {
    pub fn new(store: DraftStore) -> Self {
        let started = SystemTime::now().duration_since(UNIX_EPOCH);
        Self {
            started: started.map_or(0, |own| own.as_micros()),
            kept: None,
            found: None,
            store,
        }
    }

    /// Finds the latest.
    pub fn look_for(&mut self, document: &Path) {
        let (prefix, own) = (prefix(document), self.kept.as_ref().map(|(name, _)| name));
        let names = self.store.names().into_iter();
        let latest = names
            .filter(|name| name.starts_with(&prefix) && Some(name) != own)
            .max();
        self.found = latest.and_then(|name| Some((name.clone(), self.store.read(&name)?)));
    }

    /// Whether the draft that was found was made from a file with these bytes.
    pub fn found_is_from(&self, file: &[u8]) -> bool {
        self.found
            .as_ref()
            .is_some_and(|(name, _)| name.ends_with(&suffix(file)))
    }

    pub fn discard_found(&mut self) {
        self.found
            .take()
            .into_iter()
            .for_each(|(name, _)| self.store.remove(&name));
    }

    pub fn has(&self, contents: &Contents) -> bool {
        self.kept.as_ref().is_some_and(|(_, own)| own == contents)
    }

    /// One that fails is not tried again.
    pub fn keep(
        &mut self,
        (document, file): (&Path, &[u8]),
        contents: Contents,
        text: &str,
    ) -> Result<()> {
        let name = format!("{}{}{}", prefix(document), self.started, suffix(file));
        let outcome = self.store.write(&name, text);
        let earlier = self.kept.replace((name.clone(), contents));
        earlier
            .filter(|(own, _)| *own != name)
            .into_iter()
            .for_each(|(own, _)| self.store.remove(&own));
        outcome
    }

    pub fn clear(&mut self) {
        self.kept
            .take()
            .into_iter()
            .for_each(|(name, _)| self.store.remove(&name));
    }
}
