//! The ghosts and the onion skins.

use sinew::glam::{Affine3A, Vec3, Vec4};
use sinew::{Clip, Pose};

use super::{Base, State};
use crate::inputs::input::posed;
use crate::stage::overlay::Ghost;
use crate::viewer::comparison::{Comparison, GhostSource, Version};

const RIVAL: Vec4 = Vec4::new(0.75, 0.3, 1.0, 0.75);
const EARLIER: Vec3 = Vec3::new(0.1, 0.35, 1.0);
const LATER: Vec3 = Vec3::new(0.1, 0.85, 0.3);

impl State {
    pub fn compared_version(&self) -> Option<&Version> {
        match self.comparison.ghost_source {
            GhostSource::Previous => self.comparison.previous.as_ref(),
            GhostSource::File => self.comparison.file.as_ref(),
            _ => None,
        }
    }

    pub fn compared_clip(&self) -> Option<&Clip> {
        let clip = self.clip?;
        let clips = self.model.clips();
        match self.comparison.ghost_source {
            GhostSource::Clip => clips.get(self.comparison.clip),
            GhostSource::Unedited => self.document.original.model.clips().get(clip),
            _ => self
                .compared_version()?
                .counterpart([clips[clip].name(), &self.document.revision.keys[clip].name]),
        }
    }

    pub fn compared_ghost(&self) -> Option<Ghost> {
        let Comparison {
            ghost_source,
            in_step,
            beside,
            ..
        } = self.comparison;
        let (model, hidden) = match ghost_source {
            GhostSource::None => return None,
            GhostSource::Clip | GhostSource::Unedited => (&self.meshes, self.hidden.clone()),
            GhostSource::Previous | GhostSource::File => {
                (&self.compared_version()?.model, Vec::new())
            }
        };
        let clip = self.compared_clip().filter(|_| self.base == Base::Animated);
        let time = self.playhead.time;
        let length = clip.map_or(0.0, Clip::duration);
        let time = match ghost_source {
            GhostSource::Unedited | GhostSource::Previous => self.original_time(),
            _ if in_step => length * time / self.duration().max(f32::MIN_POSITIVE),
            GhostSource::Clip if time > length && length > 0.0 => time % length,
            _ => time,
        };
        let aside = if beside { self.beside() } else { Vec3::ZERO };
        Some(Ghost {
            pose: posed(model, clip, time),
            model: model.clone(),
            placement: Affine3A::from_translation(aside + self.root_shift(self.playhead.time)),
            tint: RIVAL,
            hidden,
        })
    }

    /// Fainter with their distance in time. None lies beyond the clip's ends.
    pub fn onion_skins(&self) -> Vec<Ghost> {
        let Comparison {
            onions, spacing, ..
        } = self.comparison;
        let count = if self.clip.is_some() && self.base == Base::Animated {
            onions
        } else {
            0
        };
        let step = f32::from(spacing) / self.motion.frames.per_second;
        let skins = (1..=count).flat_map(|skin| [(skin, -step, EARLIER), (skin, step, LATER)]);
        let ghost = |(skin, step, color): (u8, f32, Vec3)| {
            let time = self.playhead.time + f32::from(skin) * step;
            (-1e-4..self.duration() + 1e-4).contains(&time).then(|| {
                let mut pose = Pose::new(self.model.skeleton());
                self.pose_at(time, &mut pose);
                Ghost {
                    model: self.meshes.clone(),
                    placement: Affine3A::IDENTITY,
                    tint: color.extend(0.6 * (1.0 - f32::from(skin) / f32::from(count + 1)) + 0.1),
                    hidden: self.hidden.clone(),
                    pose,
                }
            })
        };
        skins.filter_map(ghost).collect()
    }
}
