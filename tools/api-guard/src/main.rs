//! Holds Sinew to its released API. `scripts/api-guard` runs this in the repository's root.
//!
//! The API is written as *promises*: lines that stay the same under any change that callers cannot
//! notice. A commit is compatible if it still makes every promise of the release.

mod cargo;
mod items;
mod listing;
mod manifest;
mod spelling;

use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};

use crate::listing::Listing;
use crate::manifest::Manifest;

const RELEASED_LISTING: &str = "tests/released/api.txt";
/// Stands among the features' names for the build that has none.
const NO_FEATURES: &str = "(none)";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [command] if command == "check" => check(),
        [command] if command == "record" => record(),
        _ => Err(anyhow!("usage: scripts/api-guard check|record")),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn check() -> Result<()> {
    let text = fs::read_to_string(RELEASED_LISTING).context(RELEASED_LISTING)?;
    let released: Listing = text.parse().context(RELEASED_LISTING)?;
    let current = list(&Manifest::read()?, released.features())?;
    let broken = released.without(&current);
    ensure!(
        broken.is_empty(),
        "these lines of {RELEASED_LISTING} no longer hold; see docs/compatibility.md\n{broken}"
    );
    println!("All {} lines of the released API hold", released.len());
    Ok(())
}

fn record() -> Result<()> {
    let manifest = Manifest::read()?;
    let current = list(&manifest, manifest.features().chain([NO_FEATURES]))?;
    let heading = "# The released API, written by `scripts/api-guard record`. See docs/compatibility.md.\n\
                   # A line holds with each one of the cargo features in the brackets above it.";
    fs::write(RELEASED_LISTING, format!("{heading}\n{current}")).context(RELEASED_LISTING)?;
    println!("Wrote {} lines to {RELEASED_LISTING}", current.len());
    Ok(())
}

/// What the working tree promises with each of the features alone. One that is gone promises nothing.
fn list<'a>(manifest: &Manifest, features: impl IntoIterator<Item = &'a str>) -> Result<Listing> {
    let mut listing = Listing::default();
    for name in features {
        let feature = (name != NO_FEATURES).then_some(name);
        if feature.is_some_and(|feature| !manifest.has_feature(feature)) {
            eprintln!("The feature `{name}` is gone");
            continue;
        }
        let json = cargo::rustdoc_json(manifest.target_directory(), feature)?;
        listing.add(name, items::promises(&json)?);
        listing.add(name, manifest.promises(feature));
    }
    Ok(listing)
}
