//! Times cooked files beside glTF, and each format at ten times the size:
//! `cargo bench --bench formats -- [FILE]`. `docs/cooked.md` and `docs/converting.md` have the results.

mod cost;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/formats/files.rs"]
mod files;

use std::error::Error;
use std::hint::black_box;

use cost::Cost;
use sinew::import::Loader;
use sinew::{cooked, export};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"));
    let file = std::fs::read(
        path.unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb").to_owned()),
    )?;
    let asset = Loader::new().load_bytes(&file)?.asset().clone();
    let compressed = asset.clone().with_model(asset.model().compressed(0.001)?)?;
    let [exact, small] = [cooked::to_bytes(&asset)?, cooked::to_bytes(&compressed)?];
    let load = |file: &[u8]| {
        drop(black_box(
            Loader::new()
                .with_textures(false)
                .load_bytes(file)
                .expect("it should load"),
        ))
    };
    let read = |file: &[u8]| {
        drop(black_box(
            cooked::Reader::new().read(file).expect("it should load"),
        ))
    };
    let [own, of_exact, of_small] =
        Cost::of(60, [&|| load(&file), &|| read(&exact), &|| read(&small)]);
    own.print(&format!(
        "the file, without textures: {} KB",
        file.len() / 1000
    ));
    of_exact.print_beside(&format!("cooked: {} KB", exact.len() / 1000), own);
    of_small.print_beside(
        &format!("cooked within 1 mm: {} KB", small.len() / 1000),
        own,
    );

    let bvh = [2_000, 20_000].map(|frames| files::person_bvh(80.0, frames).into_bytes());
    let fbx = [10_000, 100_000].map(|quads| files::strip_fbx(quads).into_bytes());
    for (what, [small, large]) in [("BVH frames", bvh), ("FBX quads", fbx)] {
        let assets = [
            Loader::new().load_bytes(&small)?,
            Loader::new().load_bytes(&large)?,
        ]
        .map(|import| import.asset().clone());
        let cooked = [cooked::to_bytes(&assets[0])?, cooked::to_bytes(&assets[1])?];
        let tenfold = |job: &str, run: &dyn Fn(usize)| {
            let [small, large] = Cost::of(5, [&|| run(0), &|| run(1)]);
            large.print_beside(&format!("10x the {what}: {job}"), small);
        };
        tenfold("load", &|size| load([&small, &large][size]));
        tenfold("write glTF", &|size| {
            drop(black_box(export::to_glb(&assets[size])))
        });
        tenfold("write cooked", &|size| {
            drop(black_box(cooked::to_bytes(&assets[size])))
        });
        tenfold("read cooked", &|size| read(&cooked[size]));
    }
    Ok(())
}
