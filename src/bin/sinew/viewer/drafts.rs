//! Unsaved work, kept aside after each step so that it outlives a crash.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::Result;
use web_time::{SystemTime, UNIX_EPOCH};

use super::saving::Contents;
use crate::host::DraftStore;

/// A draft's name tells its document, and when its viewer started.
pub struct Drafts {
    store: DraftStore,
    started: u128,
    /// The name of this viewer's draft, and what that holds.
    kept: Option<(String, Contents)>,
    /// The name and the text of one that an earlier viewer left for this document.
    pub found: Option<(String, String)>,
}

fn prefix(document: &Path) -> String {
    let mut hasher = DefaultHasher::new();
    std::path::absolute(document)
        .unwrap_or(document.to_owned())
        .hash(&mut hasher);
    format!("{:016x}-", hasher.finish())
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
    pub fn keep(&mut self, document: &Path, contents: Contents, text: &str) -> Result<()> {
        let name = format!("{}{}.json", prefix(document), self.started);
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
