//! Promises with the features under which they hold, and their form in a file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};

/// As text, promises are grouped under their features, as in `[gpu program]`. `#` starts a comment.
#[derive(Default)]
pub struct Listing {
    features_by_promise: BTreeMap<String, BTreeSet<String>>,
}

impl Listing {
    pub fn add(&mut self, feature: &str, promises: impl IntoIterator<Item = String>) {
        for promise in promises {
            let features = self.features_by_promise.entry(promise).or_default();
            features.insert(feature.to_owned());
        }
    }

    pub fn len(&self) -> usize {
        self.features_by_promise.len()
    }

    pub fn is_empty(&self) -> bool {
        self.features_by_promise.is_empty()
    }

    pub fn features(&self) -> BTreeSet<&str> {
        let features = self.features_by_promise.values().flatten();
        features.map(String::as_str).collect()
    }

    /// The promises that `other` lacks, each with the features under which it lacks them.
    pub fn without(&self, other: &Self) -> Self {
        let mut missing = Self::default();
        for (promise, features) in &self.features_by_promise {
            let kept = other.features_by_promise.get(promise);
            for feature in features {
                if !kept.is_some_and(|kept| kept.contains(feature)) {
                    missing.add(feature, [promise.clone()]);
                }
            }
        }
        missing
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sections: BTreeMap<Vec<&str>, Vec<&str>> = BTreeMap::new();
        for (promise, features) in &self.features_by_promise {
            let features = features.iter().map(String::as_str).collect();
            sections.entry(features).or_default().push(promise);
        }
        for (features, promises) in sections {
            writeln!(f, "\n[{}]\n{}", features.join(" "), promises.join("\n"))?;
        }
        Ok(())
    }
}

impl FromStr for Listing {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut listing = Self::default();
        let mut features = Vec::new();
        for line in text.lines() {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if let Some(heading) = line.strip_prefix('[') {
                features = heading.trim_end_matches(']').split_whitespace().collect();
                continue;
            }
            ensure!(!features.is_empty(), "`{line}` is under no features");
            for feature in &features {
                listing.add(feature, [line.to_owned()]);
            }
        }
        ensure!(!listing.is_empty(), "the listing is empty");
        Ok(listing)
    }
}
