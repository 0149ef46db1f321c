//! Bone maps: a humanoid's bones and stance as JSON that a person can edit.

use serde_json::Value as Text;

use super::bones::{self, HIPS, LIMBS};
use super::detect::Given;
use super::humanoid::Humanoid;
use crate::error::{Error, find_name};
use crate::json::{Format, Json, Value};
use crate::model::Model;
use crate::pose::Pose;

const FORMAT: Format = Format {
    name: "the bone map",
    tag: "sinew_bones",
    version: 1,
};
const KEYS: &[&str] = &[FORMAT.tag, "bones", "stance", "doubts"];

impl Humanoid {
    /// Takes the bones and the stance that a bone map gives, and detects the rest.
    ///
    /// # Errors
    /// If it is not JSON, is of a newer version, or has a wrong key, name or value; or as for
    /// [`from_bones`](Self::from_bones).
    pub fn from_json(model: &Model, json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_bone_map(model, Given::default(), json.as_ref())
    }

    /// Reads a bone map, on top of the bones that a file declares.
    #[cfg(feature = "gltf")]
    pub(crate) fn from_json_over(
        model: &Model,
        declared: &[(String, Option<usize>)],
        json: &[u8],
    ) -> Result<Self, Error> {
        Self::from_bone_map(model, Given::declared(model.skeleton(), declared)?, json)
    }

    #[cfg(feature = "gltf")]
    pub(crate) fn read_bone_map(path: &std::path::Path) -> Result<Vec<u8>, Error> {
        FORMAT.read(path)
    }

    fn from_bone_map(model: &Model, mut given: Given, bytes: &[u8]) -> Result<Self, Error> {
        let json = FORMAT.parse(bytes)?;
        let map = FORMAT.root(&json)?.object(KEYS)?;
        for (name, value) in map.or_default("bones", Value::named)? {
            let bone = find_name("bone", name, bones::names())
                .map_err(|error| value.origin.locate(error))?;
            let is_absent = matches!(value.json, Json::Null);
            if is_absent && (bone == HIPS || LIMBS.as_flattened().contains(&bone)) {
                return Err(
                    value.fault("every humanoid has this bone; leave it out to have it found")
                );
            }
            given.absent[bone] = is_absent;
            given.nodes[bone] = (!is_absent)
                .then(|| model.skeleton().node_of(&value))
                .transpose()?;
        }
        let stance = map
            .optional("stance", |value| read_stance(model, value))?
            .flatten();
        let (pose, stance_json) = stance.unzip();
        let mut humanoid = Self::new(model, given, pose.as_ref())?;
        humanoid.stance_json = stance_json;
        Ok(humanoid)
    }

    /// The bone map, one bone to a line, with the [doubts](Self::doubts) for its reader. A stance
    /// from [`with_stance`](Self::with_stance) is not in it.
    pub fn to_json(&self) -> String {
        let skeleton = self.rig.skeleton();
        let node = |node: usize| match skeleton.name(node) {
            name if (1..=256).contains(&name.len())
                && skeleton
                    .depth_first()
                    .filter(|&other| skeleton.name(other) == name)
                    .count()
                    == 1 =>
            {
                Text::from(name)
            }
            _ => Text::from(node),
        };
        let bones = bones::names().zip(self.rig.figure.nodes);
        let bones =
            bones.map(|(bone, own)| format!("\n    \"{bone}\": {}", own.map_or(Text::Null, node)));
        let doubts = self
            .doubts()
            .iter()
            .map(|doubt| format!("\n    {}", Text::from(doubt.to_string())));
        format!(
            "{{\n  \"{}\": {},\n  \"doubts\": [{}{}],\n  \"stance\": {},\n  \"bones\": {{{}\n  }}\n}}",
            FORMAT.tag,
            FORMAT.version,
            Vec::from_iter(doubts).join(","),
            if self.doubts().is_empty() { "" } else { "\n  " },
            self.stance_json.as_deref().unwrap_or("\"auto\""),
            Vec::from_iter(bones).join(",")
        )
    }
}

/// The pose, unless it is left to be found, and the JSON that asks for it.
fn read_stance(model: &Model, value: &Value<'_>) -> Result<Option<(Pose, String)>, Error> {
    let mut pose = Pose::new(model.skeleton());
    if matches!(value.json, Json::Text(_)) {
        let rests = value.choice("stance", &[("auto", false), ("rest", true)])?;
        return Ok(rests.then(|| (pose, "\"rest\"".to_owned())));
    }
    let frame = value.object(&["clip", "time"])?;
    let clip = match model.clips() {
        // A BVH file's clip has no name of its own.
        [only] if only.name().is_empty() => only,
        _ => {
            let name = frame.required("clip")?;
            model
                .clip(name.name()?)
                .map_err(|error| name.origin.locate(error))?
        }
    };
    let time = frame.or_default("time", Value::number)?;
    if !(0.0..=clip.duration()).contains(&time) {
        return Err(value.fault(format_args!(
            "the time is {time}, and the clip lasts {} s",
            clip.duration()
        )));
    }
    clip.sample(time, &mut pose);
    Ok(Some((
        pose,
        format!(
            "{{\"clip\": {}, \"time\": {time}}}",
            Text::from(clip.name())
        ),
    )))
}
