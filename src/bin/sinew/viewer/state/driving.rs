//! Driving the character, in place of a clip or a graph.

use sinew::glam::{Vec2, Vec3};

use super::State;
use crate::viewer::driving::{Driver, Stick};

/// What the Drive tab has, while it is open.
pub struct Driving {
    /// Or why there is none.
    pub driver: Result<Driver, String>,
    /// It plays again afterwards.
    clip: Option<usize>,
}

impl State {
    /// Starts or ends the driving, and takes over a graph that was reloaded.
    pub fn show_driving(&mut self, is_shown: bool) {
        if !is_shown {
            if let Some(Driving {
                driver: Ok(_),
                clip,
            }) = self.driving.take()
            {
                self.play_clip(self.clip.or(clip));
            }
            return;
        }
        let player = self.graph.as_ref().and_then(|graph| graph.player.as_ref());
        let graph = player
            .map(|player| player.shown.definition.clone())
            .filter(|definition| definition.is_steered());
        if let Some((driver, graph)) = self.driver_mut().zip(graph.as_ref())
            && driver.character.definition() != graph
            && driver.character.redefine(graph, 0.2).is_err()
        {
            self.driving = None;
        }
        let is_new = self.driving.is_none();
        let driving = self.driving.get_or_insert_with(|| Driving {
            driver: Driver::new(&self.document, graph.as_ref())
                .map_err(|error| sinew::import::printable(format!("{error:#}"))),
            clip: None,
        });
        if driving.driver.is_ok() && (is_new || self.clip.is_some()) {
            driving.clip = self.clip;
            self.crowd = None;
            self.play_clip(None);
            self.playhead.playing = true;
        }
    }

    pub fn driver(&self) -> Option<&Driver> {
        self.driving.as_ref()?.driver.as_ref().ok()
    }

    pub fn driver_mut(&mut self) -> Option<&mut Driver> {
        self.driving.as_mut()?.driver.as_mut().ok()
    }

    /// `way` is rightwards and upwards on the screen.
    pub fn push_stick(&mut self, way: Vec2, runs: bool) {
        let right = self.rightwards();
        let direction = (right * way.x + Vec3::Y.cross(right) * way.y).normalize_or_zero();
        if let Some(driver) = self.driver_mut() {
            driver.stick = Stick { direction, runs };
        }
    }
}
