//! Taking in files that have been read, and asking for pictures to be saved.

use std::path::PathBuf;

use sinew::Pose;

use super::State;
use crate::render::{Look, Viewpoint};
use crate::scene::Drawing;
use crate::staging;
use crate::viewer::document::Document;
use crate::viewer::files::{Outcome, Purpose};
use crate::viewer::mixing::Mix;
use crate::viewer::posing::Edits;

const GIF_LONGER_SIDE: f32 = 640.0;

impl State {
    pub fn take_file(&mut self, path: PathBuf, purpose: Purpose) {
        let is_json = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if !is_json {
            self.files.load(path, purpose);
        } else if let Err(error) = self.open_graph(path) {
            self.report(&error);
        }
    }

    pub fn poll_files(&mut self) {
        self.poll_graph();
        match self.files.poll(&self.document) {
            Some(Ok(Outcome::Opened(document))) => {
                (self.document, self.notice, self.graph) = (document, None, None);
                self.adopt_document();
                self.introduce();
            }
            Some(Ok(Outcome::Reloaded(document))) => {
                self.notify("Reloaded", false);
                self.replace_document(document);
            }
            Some(Ok(Outcome::ClipsAdded(document))) => {
                let (had, warned) = (
                    self.model.clips().len(),
                    self.document.character.warnings.len(),
                );
                self.replace_document(document);
                let added = self.model.clips().len().saturating_sub(had);
                if added > 0 {
                    self.play_clip(Some(had));
                }
                let warnings = self.document.character.warnings.iter().skip(warned).take(2);
                let lines: Vec<_> = [format!("Clips added: {added}")]
                    .into_iter()
                    .chain(warnings.cloned())
                    .collect();
                self.notify(&lines.join(". "), false);
            }
            Some(Ok(Outcome::Saved(path))) => {
                self.notify(&format!("Saved {}", path.display()), false)
            }
            Some(Ok(Outcome::Chosen(Some(path), purpose))) => self.take_file(path, purpose),
            Some(Err(error)) => self.report(&error),
            Some(Ok(Outcome::Chosen(None, _))) | None => {}
        }
    }

    /// Drops all that refers by index to the previous document.
    pub(super) fn adopt_document(&mut self) {
        self.set_skinning(self.skinning);
        self.pose = Pose::new(self.model.skeleton());
        self.springs = self.document.character.import.springs();
        self.size = Some(
            staging::pose_bounds(&self.model, &self.pose)
                .size()
                .max_element(),
        )
        .filter(|size| size.is_normal() && *size > 0.0)
        .unwrap_or(1.0);
        self.clip = self.document.character.default_clip_index();
        (self.joint, self.vertex, self.crowd) = (None, None, None);
        (self.edits, self.mix, self.hidden) = (Edits::default(), Mix::default(), Vec::new());
        self.show.bones |= self.model.parts().is_empty();
    }

    /// Shows a new character from its start.
    pub(super) fn introduce(&mut self) {
        self.play_clip(self.clip);
        self.mix.other = self
            .clip
            .map_or(0, |clip| (clip + 1) % self.model.clips().len());
        self.look_from(None);
    }

    /// Keeps the time and the camera, and whatever is found again by name.
    fn replace_document(&mut self, document: Document) {
        let (old, new) = (self.model.clone(), document.character.model.clone());
        let clip_name = |clip: usize| old.clips().get(clip).map(sinew::Clip::name);
        let same_clip = |clip| {
            find_again(clip, new.clips().len(), |index| {
                Some(new.clips()[index].name()) == clip_name(clip)
            })
        };
        let same_node = |node| {
            find_again(node, new.skeleton().node_count(), |index| {
                new.skeleton().name(index) == old.skeleton().name(node)
            })
        };
        let (clip, joint) = (
            self.clip.and_then(same_clip),
            self.joint.and_then(same_node),
        );
        let hidden = self.hidden.iter().copied().filter_map(same_node).collect();
        let mix = same_clip(self.mix.other).map(|other| Mix { other, ..self.mix });
        let crowd = self.crowd.as_ref().map(|crowd| crowd.count);

        let shows_graph = self.graph.is_some() && self.clip.is_none();

        self.document = document;
        self.adopt_document();
        (self.clip, self.joint, self.hidden, self.mix) =
            (clip.or(self.clip), joint, hidden, mix.unwrap_or_default());
        self.clip.take_if(|_| shows_graph);
        self.rebuild_graph();
        self.crowd =
            crowd.and_then(|count| crate::crowd::Formation::new(&new, count, self.clip).ok());
        self.measure();
    }

    /// Saves the current clip, as the camera now sees it.
    pub fn save_gif(&mut self) {
        let mut character = self.document.character.clone();
        character.model = self.model.clone();
        let look = Look {
            drawing: Drawing {
                crowd: self.crowd.as_ref().map(|crowd| crowd.count),
                ..Default::default()
            },
            viewpoint: Viewpoint::Fixed(self.camera()),
            skeleton: self.show.bones,
            weights: self.joint.filter(|_| self.show.weights),
            wireframe: self.show.wireframe,
            transparent: false,
            hidden: self.hidden.clone(),
        };
        // The GIF's camera cannot follow, so it takes in the whole journey.
        let look = match self.motion.travel {
            Some(_) => Look {
                viewpoint: Viewpoint::Perspective(self.orbit.direction()),
                ..look
            },
            None => look,
        };
        let size = self.viewport_size * GIF_LONGER_SIDE / self.viewport_size.max_element();
        self.files.save_gif(
            character,
            self.clip,
            look,
            size.to_array().map(|side| (side as u32).max(1)),
        );
    }
}

/// The first index below `count` that `matches`. Names may repeat, so the `old` one goes first.
fn find_again(old: usize, count: usize, matches: impl Fn(usize) -> bool) -> Option<usize> {
    (old..count.min(old + 1))
        .chain(0..count)
        .find(|&index| matches(index))
}
