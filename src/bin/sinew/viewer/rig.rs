//! The character or a file of clips, as the Retarget tab shows it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use sinew::import::{Import, printable};
use sinew::retarget::{Anatomy, Humanoid};
use sinew::{Model, Skeleton};

use super::work::ImportSettings;
use crate::inputs::corrections::RigKey;
use crate::inputs::input::posed;
use crate::stage::framing;
use crate::stage::overlay::sketch;

pub struct MappedRig {
    pub key: RigKey,
    /// With the corrections, unless they were refused.
    pub import: Import,
    pub model: Arc<Model>,
    /// The nodes that are drawn as the skeleton.
    pub joints: Vec<usize>,
    /// The file that the command line gave for it.
    pub bone_map: Option<PathBuf>,
    /// Why the corrections make no humanoid.
    pub refusal: Option<String>,
    /// Why its clips could not be retargeted.
    pub retarget_error: Option<String>,
    stature: OnceLock<f32>,
    humanoid: OnceLock<Result<Humanoid, String>>,
    anatomy: OnceLock<Result<Anatomy, String>>,
}

impl MappedRig {
    pub fn new(
        key: RigKey,
        import: &Import,
        bone_map: Option<PathBuf>,
        settings: &ImportSettings,
    ) -> Self {
        let corrected = settings
            .corrections
            .get(&key)
            .map(|corrections| corrections.apply(import));
        let (import, refusal) = match corrected {
            Some(Ok(corrected)) => (corrected, None),
            Some(Err(error)) => (import.clone(), Some(printable(format!("{error:#}")))),
            None => (import.clone(), None),
        };
        Self {
            model: Arc::new(import.model().clone()),
            joints: sketch::joints(import.model()),
            retarget_error: None,
            stature: OnceLock::new(),
            humanoid: OnceLock::new(),
            anatomy: OnceLock::new(),
            key,
            import,
            bone_map,
            refusal,
        }
    }

    pub fn humanoid(&self) -> Result<&Humanoid, &String> {
        self.humanoid
            .get_or_init(|| self.import.humanoid().map_err(printable))
            .as_ref()
    }

    pub fn anatomy(&self) -> Result<&Anatomy, &String> {
        (self
            .anatomy
            .get_or_init(|| self.import.anatomy().map_err(printable)))
        .as_ref()
    }

    /// About how tall it stands. A file of clips may rest in any pose, so its legs tell.
    pub fn stature(&self) -> f32 {
        const LEGS_IN_A_HEIGHT: f32 = 2.1;
        *self.stature.get_or_init(|| {
            let pose = posed(&self.model, self.model.clips().first(), 0.0);
            let at = |bone: &str| Some(pose.model_transform(self.bone(bone)?).translation);
            let by_legs = || {
                let [hip, knee, ankle] =
                    [at("leftUpperLeg")?, at("leftLowerLeg")?, at("leftFoot")?];
                Some(LEGS_IN_A_HEIGHT * (hip.distance(knee) + knee.distance(ankle)))
            };
            let rest = framing::clip_bounds(&self.model, None);
            match by_legs().filter(|height| height.is_normal()) {
                Some(height) if self.model.parts().is_empty() => height,
                Some(height) => height.max(rest.size().y),
                None => framing::size_of(rest),
            }
        })
    }

    pub fn bone(&self, name: &str) -> Option<usize> {
        self.humanoid().ok()?.node(name)
    }
}

/// A node's name as it is safe to show, or its index if it has none.
pub fn node_label(skeleton: &Skeleton, node: usize) -> String {
    match skeleton.name(node) {
        "" => format!("node {node}"),
        name => printable(name),
    }
}
