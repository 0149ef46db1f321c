//! The real shaders, on whatever adapter there is. Without one, these tests fail.

#[path = "../support/mod.rs"]
mod support;

mod cameras;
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
mod spawning;
mod visibility;
