//! A game may glob-import every module, so a new name must not clash with a released one.
// Rust only warns of a clash between another crate's globs, and then picks either item.
#![deny(ambiguous_glob_imports)]

mod everything {
    pub use sinew::animator::*;
    pub use sinew::gpu::*;
    pub use sinew::import::*;
    pub use sinew::mesh::*;
    pub use sinew::retarget::*;
    pub use sinew::rigging::*;
    pub use sinew::*;
}

#[expect(unused_imports, reason = "the test is that each name is unambiguous")]
use everything::{
    Action, ActionOptions, Appearance, Asset, Constraint, Constraints, CrowdCounts, Doubt, EventId,
    FootLock, FootLockOptions, Format, JointLimit, LayerId, MToon, Mirror, MorphId, ParameterId,
    ParameterValue, StateId, Subject, avatar, cooked, detail, export, inspect, printable, ragdoll,
    trace,
};
#[expect(unused_imports, reason = "the test is that each name is unambiguous")]
use everything::{
    Aim, AimOptions, AlphaMode, Animator, Attachments, Batch, Bounds, Camera, Chain, ChainOptions,
    Channel, Clip, Collider, Crowd, CrowdOptions, Draw, Error, ErrorKind, Event, EventKind, Filter,
    FootOptions, FootPlacement, GpuCrowd, GpuError, GpuModel, GpuModelId, Graph, GraphBuilder,
    GroundHit, Humanoid, Image, Import, ImportError, Influences, Instance, InstructionSet,
    Interpolation, Layer, LayerMut, LayerRef, Limits, Loader, Machine, Mask, Material, Matrix3x4,
    Mesh, MeshData, Model, ModelPose, MorphDelta, MorphTarget, Motion, Node, NodeRef, Part,
    PassFormat, PlaneConstraint, PlaneRotation, Playback, Pose, Problem, Property, Ray, RayHit,
    Renderer, Repeat, Retargeter, RootMotion, RootMotionSource, Severity, Skeleton, Skin,
    SkinnedVertices, Skinner, SkinningMethod, SpringChain, SpringOptions, Springs, Studio, Texture,
    Topology, Transform, Transform2D, Transition, TwoBone, TwoBoneOptions, Wrap, animator, glam,
    gpu, import, load, mannequin, mesh, retarget, rigging, wgpu,
};
