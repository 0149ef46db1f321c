#![doc = include_str!("../README.md")]
#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod assets;
mod binding;
mod driving;
mod fixed_step;
mod ground;
mod playing;
mod preparing;
mod rig;
mod weights;

pub use assets::{Character, GraphFile};
use bevy::app::AnimationSystems;
use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::ecs::query::QueryFilter;
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
pub use binding::{Nodes, NodesReady};
pub use fixed_step::FixedStep;
pub use ground::Ground;
pub use playing::{Animator, AnimatorEvent, ManualRootMotion, Pose, RootMotion};
pub use preparing::Animated;
pub use rig::{Rig, Socket};
pub use sinew;

/// Loads characters and graph files, and plays them on their entities. It goes after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewPlugin;

/// The steps of a frame, in order. They run in `PostUpdate`, among Bevy's [`AnimationSystems`], and before transforms
/// are propagated. For a [`FixedStep`], `Play` and `Ground` are in `FixedPostUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SinewSystems {
    /// Builds graphs whose files have loaded or changed, and finds each node's entity.
    Prepare,
    /// Advances each [`Animator`], applies its root motion, sends its events and overwrites its [`Pose`].
    Play,
    /// Within `Play`, for the game's system that casts the feet's rays through [`Ground`].
    Ground,
    /// For the game's systems, which change a finished [`Pose`], as with IK of their own or a ragdoll.
    EditPose,
    /// Writes each [`Pose`] to its nodes' entities.
    Drive,
}

impl Plugin for SinewPlugin {
    fn build(&self, app: &mut App) {
        use SinewSystems::{Drive, EditPose, Play, Prepare};

        let steps = (Prepare, Play, EditPose, Drive)
            .chain()
            .in_set(AnimationSystems);
        app.init_asset::<Character>()
            .init_asset::<GraphFile>()
            .register_asset_loader(assets::CharacterLoader)
            .register_asset_loader(assets::GraphLoader)
            .init_resource::<preparing::Definitions>()
            .register_type::<Animated>()
            .register_type::<Animator>()
            .register_type::<FixedStep>()
            .register_type::<ManualRootMotion>()
            .register_type::<Pose>()
            .register_type::<Rig>()
            .register_type::<RootMotion>()
            .register_type::<Socket>()
            .add_message::<AnimatorEvent>()
            .add_observer(binding::note_pose)
            .add_observer(binding::note_scene)
            .add_observer(binding::release_nodes)
            .add_observer(binding::release_moved_node)
            .add_observer(playing::stop_root_motion)
            .add_observer(fixed_step::forget_steps)
            .add_systems(FixedFirst, fixed_step::show_last_step)
            .add_systems(
                FixedPostUpdate,
                (play::<With<FixedStep>>(), fixed_step::keep_step)
                    .chain()
                    .in_set(Play),
            )
            .configure_sets(FixedPostUpdate, SinewSystems::Ground.in_set(Play))
            .configure_sets(PostUpdate, SinewSystems::Ground.in_set(Play))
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
                    (play::<Without<FixedStep>>(), fixed_step::show_between_steps)
                        .chain()
                        .in_set(Play),
                    (
                        driving::drive_transforms,
                        driving::drive_morphs,
                        rig::drive_sockets,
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

/// Warps aim from where the game has put a character, and feet stand where root motion has then taken it.
fn play<F: QueryFilter + 'static>() -> ScheduleConfigs<ScheduleSystem> {
    (
        (rig::place::<F>, playing::advance::<F>, rig::place::<F>)
            .chain()
            .before(SinewSystems::Ground),
        (
            ground::pose_without_ground,
            ground::rise,
            playing::send_events::<F>,
        )
            .after(SinewSystems::Ground),
    )
        .chain()
}
