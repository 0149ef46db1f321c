//! Saving a PNG or a GIF of what is shown.

use super::State;
use crate::commands::render::{self, Look, Take, Viewpoint};
use crate::inputs::face::Face;
use crate::stage::scene::Drawing;

const GIF_LONGER_SIDE: f32 = 640.0;

impl State {
    pub fn save_png(&mut self, image: image::RgbaImage) {
        let inputs = self.document.character.files.clone();
        self.files.save_picture("png", move |path, _| {
            render::write_png(&image, &inputs, path)
        });
    }

    /// Saves the current clip, or the range that plays, as the camera now sees it.
    pub fn save_gif(&mut self) {
        let mut character = self.document.character.clone();
        character.model = self.model.clone();
        let take = self.gif_take();
        self.files.save_picture("gif", move |path, progress| {
            render::write_gif(&character, &take, path, progress)
        });
    }

    pub fn gif_take(&self) -> Take {
        let look = Look {
            drawing: Drawing {
                crowd: self.crowd.as_ref().map(|crowd| crowd.count),
                ..Default::default()
            },
            viewpoint: Viewpoint::Fixed(
                self.orbit
                    .camera(self.viewport_size.x / self.viewport_size.y),
            ),
            skeleton: self.show.bones,
            weights: self.joint.filter(|_| self.show.weights),
            wireframe: self.show.wireframe,
            transparent: false,
            grid: self.show.floor && self.motion.travel.is_some(),
            follow: self.follow || self.root_motion == super::TravelMode::InPlace,
            hidden: self.hidden.clone(),
            face: Face {
                look_at: self
                    .meets_gaze
                    .then(|| self.camera().position)
                    .filter(|_| self.avatar.has_gaze()),
                ..self.work.pose.face.clone()
            },
        };
        let [start, end] = self
            .playhead
            .span(self.current_clip().map_or(0.0, sinew::Clip::duration));
        let size = self.viewport_size * GIF_LONGER_SIDE / self.viewport_size.max_element();
        Take {
            clip: self.clip,
            look,
            size: size.to_array().map(|side| (side as u32).max(1)),
            seconds: Some(start..end),
            ..Default::default()
        }
    }
}
