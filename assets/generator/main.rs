//! Generates the mannequin, Sinew's default character.
//!
//! The body is a distance field, meshed into one closed skin, cut along its colour borders and
//! bound to the skeleton. The clips are procedural. Units are metres, seconds and degrees; +Y is
//! up, +Z is forward and +X is the character's left.

mod action;
mod attack;
mod body;
mod clips;
mod contour;
mod curve;
mod defence;
mod field;
mod gait;
mod glb;
mod mesh;
mod paint;
mod pose;
mod remesh;
mod skeleton;
mod skin;
mod step;
mod strafe;
#[cfg(test)]
mod tests;
mod turning;

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    let path = std::env::args_os().nth(1);
    let path = path.map_or_else(|| "assets/mannequin.glb".into(), PathBuf::from);
    let skin = skin::build();
    let bytes = glb::encode(&skin, &clips::all());
    if let Err(error) = std::fs::write(&path, &bytes) {
        eprintln!("cannot write {}: {error}", path.display());
        return ExitCode::FAILURE;
    }
    let triangles = skin.triangles.len();
    let size = bytes.len();
    println!("{}: {triangles} triangles, {size} bytes", path.display());
    ExitCode::SUCCESS
}
