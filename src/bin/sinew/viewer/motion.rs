//! Measurements of a clip: its frames, its travel, its loop's seam and how its feet slide.

use sinew::glam::Vec3;
use sinew::{Channel, ModelPose, inspect};

use super::document::Document;
use crate::inputs::input::posed;
use crate::stage::frames::{Frames, key_times};
use crate::stage::travel::Travel;

/// Below this share of the character's size, the measure cannot tell a slide from a roll.
const LEAST_SLIDE: f32 = 0.005;

#[derive(Default)]
pub struct Motion {
    pub channels: Vec<Channel>,
    pub frames: Frames,
    /// Of the clip before its edits.
    pub original_frames: Frames,
    pub travel: Option<Travel>,
    /// The joint whose rotation differs most between the clip's ends, and by how many radians.
    pub seam_turn: Option<(usize, f32)>,
    /// The joint whose position differs most, apart from the travel, and by how much.
    pub seam_gap: Option<(usize, f32)>,
    /// Each foot that is planted, and the furthest that it slides in one contact, if it does.
    pub slides: Vec<(usize, Option<f32>)>,
}

impl Motion {
    pub fn measure(document: &Document, index: usize, size: f32) -> Self {
        let model = &document.character.model;
        let clip = &model.clips()[index];
        let [first, last] = [0.0, clip.duration()].map(|time| posed(model, Some(clip), time));
        let ends = [&first, &last].map(ModelPose::new);
        let at = |end: usize, node| Vec3::from(ends[end].transform(node).translation);
        let travel = Travel::of(model, clip, size);
        let per_lap = travel.map_or(Vec3::ZERO, |travel| travel.per_lap);
        let worst = |measure: &dyn Fn(usize) -> f32| {
            let measured = document.joints.iter().map(|&node| (node, measure(node)));
            measured.max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let slides = inspect::foot_slides(model, document.humanoid(), index).into_iter();
        let channels = clip.channels();
        Self {
            frames: Frames::of(clip),
            original_frames: Frames::of(&document.original.model.clips()[index]),
            channels,
            travel,
            seam_turn: worst(&|node| {
                // An arc cosine would show rounding as a tenth of a degree.
                let turn = first.local(node).rotation.inverse() * last.local(node).rotation;
                2.0 * turn.xyz().length().atan2(turn.w.abs())
            }),
            seam_gap: worst(&|node| (at(1, node) - per_lap).distance(at(0, node))),
            slides: slides
                .map(|(foot, slide)| (foot, (slide > LEAST_SLIDE * size).then_some(slide)))
                .collect(),
        }
    }

    /// The times of a node's keys, or of all without a node.
    pub fn keys_of(&self, node: Option<usize>) -> Vec<f32> {
        node.map_or_else(
            || self.frames.keys.clone(),
            |node| key_times(self.channels.iter().filter(|channel| channel.node == node)),
        )
    }
}
