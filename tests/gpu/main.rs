//! The real shaders, on whatever adapter there is. Without one, these tests fail.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "it serves the importer's tests too")]
#[path = "../import/support/builder.rs"]
mod builder;
#[path = "../characters/doll.rs"]
mod doll;

mod animators;
mod cameras;
mod crowd_detail;
mod crowd_motion;
mod crowds;
mod harness;
mod limits;
mod materials;
mod own_renderer;
mod own_shader;
mod palettes;
mod paths;
mod probe;
mod scene;
mod sets;
mod spawning;
mod toon;
mod translation;
mod visibility;
