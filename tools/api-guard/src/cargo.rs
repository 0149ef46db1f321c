//! Running cargo on the package in the current folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The output of `cargo metadata`, for the workspace's own packages.
pub fn metadata() -> Result<Vec<u8>> {
    run(Command::new("cargo").args(["metadata", "--no-deps", "--format-version=1"]))
}

/// Documents the library with at most one feature, and returns the path of the JSON.
///
/// This shares its compiled dependencies with `cargo check` of the same feature.
pub fn rustdoc_json(target_directory: &Path, feature: Option<&str>) -> Result<PathBuf> {
    let json = target_directory.join("doc/sinew.json");
    // Cargo runs rustdoc only if the HTML is out of date, and knows nothing of the JSON.
    for stale in [&json, &target_directory.join("doc/sinew/index.html")] {
        if stale.exists() {
            fs::remove_file(stale).with_context(|| stale.display().to_string())?;
        }
    }
    run(Command::new("cargo")
        .args(["doc", "--quiet", "--package=sinew", "--lib", "--no-deps"])
        .arg("--no-default-features")
        .args(feature.map(|feature| format!("--features={feature}")))
        .env("RUSTDOC", fs::canonicalize("tools/api-guard/rustdoc-json")?)
        // Links to the items of other features are broken here, which is not this tool's concern.
        .env("RUSTDOCFLAGS", "--cap-lints=allow"))?;
    Ok(json)
}

fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(output.stdout)
}
