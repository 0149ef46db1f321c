//! Standing copies of a character in rows.

use anyhow::{Result, ensure};
use sinew::avatar::Avatar;
use sinew::glam::{Affine3A, Quat, Vec3};
use sinew::gpu::{Camera, CrowdOptions, GpuCrowd, GpuModel, Playback, Skinner};
use sinew::{Bounds, Model};

use super::framing;

/// How many different clips a crowd plays when none is named.
const VARIETY: usize = 5;
/// The rows at the front that the camera frames and the shadows cover.
const FRONT_ROWS: f32 = 9.0;

/// A square, which starts at the origin and runs back along -z.
#[derive(Clone, PartialEq)]
pub struct Formation {
    pub count: u32,
    /// Each clip's index and length.
    clips: Vec<(usize, f32)>,
    character: Bounds,
}

impl Formation {
    pub const MOST: i64 = 2_000_000;

    /// All play `clip`, or else one of the model's first few clips.
    pub fn new(model: &Model, count: u32, clip: Option<usize>) -> Result<Self> {
        let all = model.clips().iter().map(sinew::Clip::duration).enumerate();
        let clips: Vec<_> = all
            .filter(|&(index, duration)| clip.map_or(duration > 0.0, |clip| clip == index))
            .take(VARIETY)
            .collect();
        ensure!(
            !clips.is_empty(),
            "a crowd needs a clip to play, and the file has none"
        );
        Ok(Self {
            count,
            character: framing::clip_bounds(model, Some(&model.clips()[clips[0].0])),
            clips,
        })
    }

    fn spacing(&self) -> f32 {
        let size = self.character.size();
        (1.15 * size.x.max(size.z)).max(0.75 * size.y)
    }

    fn columns(&self) -> u32 {
        f64::from(self.count).sqrt().ceil() as u32
    }

    /// Each character's placement and playback, no two neighbours alike.
    pub fn members(&self) -> impl Iterator<Item = (Affine3A, Playback)> {
        let columns = self.columns();
        let spacing = self.spacing();
        (0..self.count).map(move |index| {
            // Multiples of irrational numbers spread evenly, and never repeat.
            let [phase, pick, turn, shift] =
                [0.618_033_989, 0.414_213_562, 0.732_050_808, 0.236_067_977]
                    .map(|step: f64| (f64::from(index) * step).fract() as f32);
            let across = (index % columns) as f32 - (columns - 1) as f32 / 2.0;
            let position = Vec3::new(
                across + 0.3 * (turn - 0.5),
                0.0,
                0.3 * (shift - 0.5) - (index / columns) as f32,
            ) * spacing;
            let (clip, duration) =
                self.clips[(pick * self.clips.len() as f32) as usize % self.clips.len()];
            (
                Affine3A::from_rotation_translation(Quat::from_rotation_y(turn - 0.5), position),
                Playback::new(clip, phase * duration),
            )
        })
    }

    pub fn on_gpu(&self, skinner: &Skinner, model: &GpuModel) -> Result<GpuCrowd> {
        let mut crowd = GpuCrowd::new(skinner, model, &crowd_options())?;
        for (placement, playback) in self.members() {
            crowd.push(placement, playback);
        }
        Ok(crowd)
    }

    /// The box around the middle of the front rows.
    pub fn front(&self) -> Bounds {
        let reach = ((self.columns() - 1) as f32).min(FRONT_ROWS) * self.spacing();
        Bounds {
            min: self.character.min - Vec3::new(reach / 2.0, 0.0, reach),
            max: self.character.max + Vec3::X * reach / 2.0,
        }
    }

    pub fn camera(&self, aspect: f32) -> Camera {
        Camera::framing(self.front(), Vec3::new(0.12, 0.22, 1.0), aspect)
    }

    /// From in front and a little above, with every character in view.
    pub fn overview(&self, aspect: f32) -> Camera {
        let place = |(placement, _): (Affine3A, _)| self.character.transformed(placement);
        let whole = self.members().map(place).fold(Bounds::EMPTY, Bounds::union);
        Camera::framing(whole, Vec3::new(0.0, 0.45, 1.0), aspect)
    }
}

/// Characters of under about 20 pixels take turns to be posed.
pub fn crowd_options() -> CrowdOptions {
    let mut options = CrowdOptions::default();
    options.far_size = 0.02;
    options
}

/// A crowd only plays clips, so all that an avatar would do to them must be keyed.
pub fn with_baked_clips(model: &Model, avatar: &Avatar) -> Result<Model> {
    let clips = model
        .clips()
        .iter()
        .map(|clip| avatar.baked(clip))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(model.clone().without_clips().with_clips(clips)?)
}
