//! What `Cargo.toml` promises: features, and the versions of the crates that the API exposes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::cargo;

/// Callers share these crates' types or traits with Sinew, so both must use one version.
const PUBLIC_DEPENDENCIES: [&str; 3] = ["bytemuck", "glam", "wgpu"];

pub struct Manifest {
    package: Package,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    features: BTreeMap<String, Vec<String>>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
    #[serde(rename = "req")]
    requirement: String,
    /// None unless it is only for tests or build scripts.
    kind: Option<String>,
}

impl Manifest {
    pub fn read() -> Result<Self> {
        let metadata: Metadata = serde_json::from_slice(&cargo::metadata()?)?;
        let mut packages = metadata.packages.into_iter();
        Ok(Self {
            package: packages
                .find(|package| package.name == "sinew")
                .context("the current folder has no package `sinew`")?,
            target_directory: metadata.target_directory,
        })
    }

    pub fn target_directory(&self) -> &Path {
        &self.target_directory
    }

    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.package.features.keys().map(String::as_str)
    }

    pub fn has_feature(&self, feature: &str) -> bool {
        self.package.features.contains_key(feature)
    }

    /// The features that `feature` turns on, and the public dependencies' versions.
    pub fn promises(&self, feature: Option<&str>) -> Vec<String> {
        let enabled = self.enabled_by(feature).into_iter();
        let dependencies = self.package.dependencies.iter();
        enabled
            .map(|feature| format!("feature {feature}"))
            .chain(dependencies.filter_map(Dependency::promise))
            .collect()
    }

    fn enabled_by<'a>(&'a self, feature: Option<&'a str>) -> BTreeSet<&'a str> {
        let mut enabled = BTreeSet::new();
        let mut pending = Vec::from_iter(feature);
        while let Some(feature) = pending.pop() {
            if let Some(implied) = self.package.features.get(feature)
                && enabled.insert(feature)
            {
                pending.extend(implied.iter().map(String::as_str));
            }
        }
        enabled
    }
}

impl Dependency {
    fn promise(&self) -> Option<String> {
        let name = self.rename.as_ref().unwrap_or(&self.name);
        let is_public = self.kind.is_none() && PUBLIC_DEPENDENCIES.contains(&name.as_str());
        is_public.then(|| format!("dependency {name} {}", major_version(&self.requirement)))
    }
}

/// The part of a requirement that cargo holds fixed: `^30` of `^30.0.2`, and `^0.34` of `^0.34.1`.
fn major_version(requirement: &str) -> String {
    let fixed_numbers = if requirement.starts_with("^0.") { 2 } else { 1 };
    let numbers: Vec<&str> = requirement.split('.').take(fixed_numbers).collect();
    numbers.join(".")
}
