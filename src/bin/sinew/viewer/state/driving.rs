//! Driving the character, in place of a clip or a graph.

use std::time::Duration;

use anyhow::Result;
use sinew::CharacterDef;
use sinew::glam::{Vec2, Vec3};
use sinew::import::printable;

use super::State;
use crate::inputs::matching::Matching;
use crate::viewer::driving::{Driver, Driving, Stick};
use crate::viewer::job::Job;

impl State {
    /// Starts or ends the driving, and takes over a graph that was reloaded.
    pub fn show_driving(&mut self, is_shown: bool, context: &egui::Context) {
        if !is_shown {
            if let Some(Driving { driver, clip, .. }) = self.driving.take()
                && (driver.is_ok() || clip.is_some())
            {
                self.play_clip(self.clip.or(clip));
            }
            return;
        }
        let graph = (self.definition().cloned()).filter(|definition| definition.is_steered());
        if let Some((driver, graph)) = self.driver_mut().zip(graph.as_ref())
            && driver.character.definition() != graph
            && driver.character.redefine(graph, 0.2).is_err()
        {
            self.driving = None;
        }
        let is_new = self.driving.is_none();
        if is_new {
            let has_database = self.document.character.import.asset().database().is_some();
            self.driving = Some(Driving {
                is_matching: graph.is_none().then_some(false),
                driver: self.new_driver(graph.map(|own| (own, "It plays the open graph."))),
                job: None,
                clip: None,
            });
            if has_database {
                self.drive_with(true, context);
            }
        }
        let job = self.driving.as_ref().and_then(|own| own.job.as_ref());
        let matched = job
            .and_then(|job| job.finish(Duration::ZERO))
            .map(|outcome| {
                let given = outcome.map_err(|error| printable(format!("{error:#}")))?;
                self.new_driver(Some(given))
            });
        let Some(driving) = &mut self.driving else {
            return;
        };
        if let Some(driver) = matched {
            (driving.driver, driving.job) = (driver, None);
        }
        if driving.driver.is_ok() && (is_new || self.clip.is_some()) {
            driving.clip = self.clip;
            self.crowd = None;
            self.play_clip(None);
            self.playhead.playing = true;
        }
    }

    fn new_driver(&self, given: Option<(CharacterDef, &str)>) -> Result<Driver, String> {
        Driver::new(&self.document, given).map_err(|error| printable(format!("{error:#}")))
    }

    /// Changes to matched takes, or back to gaits, unless it plays the open graph.
    pub fn drive_with(&mut self, is_matching: bool, context: &egui::Context) {
        let Some(mut driving) = self.driving.take_if(|own| own.is_matching.is_some()) else {
            return;
        };
        let (subject, stem) = (self.document.character.clone(), self.document.stem());
        driving.is_matching = Some(is_matching);
        driving.job = is_matching.then(|| {
            Job::start("Matching".to_owned(), context, move |progress| {
                let asset =
                    Matching::plain().asset_of(&subject, &stem, progress, &mut Vec::new())?;
                let source =
                    if subject.origins.is_empty() && subject.import.asset().database().is_some() {
                        "It matches among the takes of its file's database."
                    } else {
                        "It matches among its added clips, or without any among its own."
                    };
                Ok((CharacterDef::builder_as_stored(asset).build()?, source))
            })
        });
        if !is_matching {
            driving.driver = self.new_driver(None);
        }
        self.driving = Some(driving);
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
