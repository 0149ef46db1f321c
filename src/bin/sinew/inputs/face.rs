//! The options that set an avatar's expressions and gaze.

use anyhow::{Result, ensure};
use sinew::Pose;
use sinew::avatar::Avatar;
use sinew::glam::Vec3;

use super::input::finite;

#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct Face {
    /// Give a VRM avatar's expression this weight, or 1; may be repeated
    #[arg(long = "expression", value_name = "NAME[=WEIGHT]", value_parser = weighted)]
    pub expressions: Vec<(String, f32)>,
    /// Turn a VRM avatar's eyes to this point of model space
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pub look_at: Option<Vec3>,
}

impl Face {
    /// Asks for them in `pose`, over what a clip has asked for.
    pub fn set(&self, avatar: &Avatar, pose: &mut Pose) -> Result<()> {
        for (name, weight) in &self.expressions {
            ensure!(
                avatar.expressions().next().is_some(),
                "there is no expression {name:?}: the file has none"
            );
            avatar.set_expression(pose, name, *weight)?;
        }
        if let Some(target) = self.look_at {
            ensure!(
                avatar.has_gaze(),
                "--look-at needs a VRM avatar that says how its eyes move"
            );
            avatar.look_at(pose, target);
        }
        Ok(())
    }
}

fn weighted(text: &str) -> Result<(String, f32), String> {
    let (name, weight) = text.rsplit_once('=').unwrap_or((text, "1"));
    let weight = finite(weight)
        .ok()
        .filter(|weight| (0.0..=1.0).contains(weight));
    Ok((
        name.to_owned(),
        weight.ok_or("expected a weight from 0 to 1")?,
    ))
}

fn point(text: &str) -> Result<Vec3, String> {
    let numbers: Vec<f32> = text
        .split(',')
        .map(|number| finite(number.trim()))
        .collect::<Result<_, _>>()?;
    Ok(Vec3::from_array(
        numbers
            .try_into()
            .map_err(|_| "expected X,Y,Z, such as 1,1.5,2")?,
    ))
}
