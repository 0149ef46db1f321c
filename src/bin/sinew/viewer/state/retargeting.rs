//! The source of a borrowed clip beside the character, and correcting either's bones.

use sinew::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use sinew::{Bounds, Pose};

use super::{Base, State};
use crate::inputs::input::posed;
use crate::stage::overlay::Ghost;
use crate::viewer::mapping::BoneSlot;
use crate::viewer::rig::MappedRig;

const SOURCE: Vec4 = Vec4::new(0.55, 0.6, 0.7, 0.8);

impl State {
    pub fn show_mapping(&mut self, is_shown: bool) {
        if std::mem::replace(&mut self.mapping.is_shown, is_shown) != is_shown {
            self.mapping.choosing = None;
            if self.mapping.source.is_some() {
                self.frame();
            }
        }
    }

    fn rig_of(&self, clip: usize) -> Option<usize> {
        let file = &self.document.revision.keys[clip].file;
        self.document
            .rigs
            .iter()
            .position(|rig| file.is_some() && rig.key == *file)
    }

    pub(super) fn follow_clip_to_its_source(&mut self) {
        let count = self.document.rigs.len();
        let kept = self.mapping.source.filter(|&rig| rig < count);
        self.mapping.source = self
            .clip
            .and_then(|clip| self.rig_of(clip))
            .or(kept)
            .or((count > 1).then_some(1));
        self.mapping
            .choosing
            .take_if(|slot| slot.rig > 0 && Some(slot.rig) != self.mapping.source);
    }

    /// Plays its first clip, if it has any that fit.
    pub fn choose_source(&mut self, rig: usize) {
        if let Some(clip) =
            (0..self.document.revision.keys.len()).find(|&clip| self.rig_of(clip) == Some(rig))
        {
            self.play_clip(Some(clip));
        }
        self.mapping.source = Some(rig);
        self.mapping.choosing = None;
    }

    /// With its corrections and the edits to its clips, as one step that can be undone.
    pub fn remove_source(&mut self, rig: usize) {
        let key = self.document.rigs[rig].key.clone();
        self.work.clips.retain(|clip, _| clip.file != key);
        self.work.settings.corrections.remove(&key);
        self.work.settings.removed.extend(key);
        self.show_work();
    }

    /// The source in its own motion, at the character's size and beside it.
    pub fn shown_source(&self) -> Option<Ghost> {
        let index = self.mapping.source.filter(|_| self.mapping.is_shown)?;
        let character = &self.document.rigs[0];
        let source = &self.document.rigs[index];
        let playing = self
            .clip
            .filter(|&clip| self.rig_of(clip) == Some(index) && self.base == Base::Animated);
        let (own, time) =
            match playing.and_then(|clip| self.document.files.origin(self.document.source(clip))) {
                Some((_, own)) => (own, self.original_time()),
                None => (0, 0.0),
            };
        let clip = source.model.clips().get(own);
        let pose = posed(&source.model, clip, time);
        let scale = character.stature() / source.stature();
        let yaw = |rig: &MappedRig| {
            rig.humanoid().map_or(0.0, |humanoid| {
                humanoid.forward().x.atan2(humanoid.forward().z)
            })
        };
        let turn = Quat::from_rotation_y(yaw(character) - yaw(source));
        let shift =
            middle(character, &self.pose) + self.beside() - turn * middle(source, &pose) * scale;
        Some(Ghost {
            model: source.model.clone(),
            placement: Affine3A::from_scale_rotation_translation(
                Vec3::splat(scale),
                turn,
                shift.with_y(0.0),
            ),
            tint: SOURCE,
            hidden: Vec::new(),
            pose,
        })
    }

    /// A bone's node as the user has set it, or else as it was found.
    pub fn node_of(&self, BoneSlot { rig, bone }: BoneSlot) -> Option<usize> {
        self.correction(BoneSlot { rig, bone })
            .unwrap_or_else(|| self.document.rigs[rig].bone(bone))
    }

    pub fn correction(&self, slot: BoneSlot) -> Option<Option<usize>> {
        let rig = &self.document.rigs[slot.rig];
        self.work
            .settings
            .corrections
            .get(&rig.key)?
            .node(slot.bone, rig.model.skeleton())
    }

    /// Gives the bone that is being chosen a node, or `Some(None)` for none. With `None`, it is found.
    pub fn correct(&mut self, node: Option<Option<usize>>) {
        let Some(slot) = self.mapping.choosing.take() else {
            return;
        };
        let rig = &self.document.rigs[slot.rig];
        let all = &mut self.work.settings.corrections;
        let corrections = all.entry(rig.key.clone()).or_default();
        match node {
            Some(node) => corrections.set(slot.bone, node, rig.model.skeleton()),
            None => _ = corrections.bones.remove(slot.bone),
        }
        all.retain(|_, corrections| !corrections.is_empty());
        self.files.wake();
    }

    /// Each joint of the character's rig or the source's, and where it is drawn.
    pub fn placed_joints(&self, rig: usize) -> Vec<(usize, Vec3)> {
        let source = self.shown_source().filter(|_| rig > 0);
        let at = |node: usize| {
            source
                .as_ref()
                .map_or_else(|| self.position(node), |ghost| ghost.position(node))
        };
        self.document.rigs[rig]
            .joints
            .iter()
            .map(|&node| (node, at(node)))
            .collect()
    }

    /// The joint at a place in the viewport that the bone being chosen could take.
    pub fn candidate_at(&self, at: Vec2) -> Option<(usize, Vec3)> {
        self.nearest_to(at, self.placed_joints(self.mapping.choosing?.rig))
    }
}

fn middle(rig: &MappedRig, pose: &Pose) -> Vec3 {
    let nodes = rig
        .bone("hips")
        .map_or(rig.joints.clone(), |hips| vec![hips]);
    let positions = nodes
        .into_iter()
        .map(|node| Vec3::from(pose.model_transform(node).translation));
    positions.collect::<Bounds>().center()
}
