#![doc = include_str!("../README.md")]
#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod assets;
mod binding;
mod driving;
mod playing;
mod preparing;
mod weights;

pub use assets::{Character, GraphFile};
use bevy::app::AnimationSystems;
use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
pub use binding::{Nodes, NodesReady};
pub use playing::{Animator, AnimatorEvent, ManualRootMotion, Pose, RootMotion};
pub use preparing::Animated;
pub use sinew;

/// Loads characters and graph files, and plays them on their entities. It goes after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewPlugin;

/// The steps of a frame, in order. They run in `PostUpdate`, among Bevy's [`AnimationSystems`], and before transforms
/// are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SinewSystems {
    /// Builds graphs whose files have loaded or changed, and finds each node's entity.
    Prepare,
    /// Advances each [`Animator`], applies its root motion, sends its events and overwrites its [`Pose`].
    Play,
    /// For the game's systems, which change a [`Pose`] with IK, springs or a ragdoll.
    EditPose,
    /// Writes each [`Pose`] to its nodes' entities.
    Drive,
}

impl Plugin for SinewPlugin {
    fn build(&self, app: &mut App) {
        use SinewSystems::*;

        let steps = (Prepare, Play, EditPose, Drive)
            .chain()
            .in_set(AnimationSystems);
        app.init_asset::<Character>()
            .init_asset::<GraphFile>()
            .register_asset_loader(assets::CharacterLoader)
            .register_asset_loader(assets::GraphLoader)
            .init_resource::<preparing::Graphs>()
            .add_message::<AnimatorEvent>()
            .add_observer(binding::note_pose)
            .add_observer(binding::note_scene)
            .add_observer(binding::release_nodes)
            .add_observer(binding::release_moved_node)
            .add_observer(playing::stop_root_motion)
            .configure_sets(
                PostUpdate,
                // Bevy's UI and sprites put `AnimationSystems` before `AssetEventSystems`, so a file's change is heard of
                // in the frame after it.
                steps
                    .before(TransformSystems::Propagate)
                    .before(VisibilitySystems::VisibilityPropagate),
            )
            .add_systems(
                PostUpdate,
                (
                    (
                        assets::reload_scenes,
                        preparing::note_changes,
                        preparing::start_animators,
                        binding::bind,
                        binding::follow_mounts,
                    )
                        .chain()
                        .in_set(Prepare),
                    (playing::play, playing::send_events).chain().in_set(Play),
                    (
                        driving::drive_transforms,
                        driving::drive_morphs,
                        driving::drive_visibility,
                        binding::warn_of_missing_nodes,
                    )
                        .in_set(Drive),
                    weights::rescale_weights
                        .after(AssetEventSystems)
                        .run_if(resource_exists::<Assets<Mesh>>),
                ),
            );
    }
}
