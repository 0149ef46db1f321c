//! A quick, seeded stand-in for the fuzz target, and the faults that fuzzing has found.

use serde_json::json;

use crate::codecs;
use crate::support::abuse::{exercise, swap_value};
use crate::support::{Gltf, png};

fn seeds() -> Vec<Gltf> {
    let mut rig = Gltf::rig();
    rig.primitive()["targets"] = json!([{"POSITION": 0}]);
    rig.json["nodes"][1]["matrix"] = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    rig.animate(0, "weights", &[0.0, 1.0], &[0.5; 6])["interpolation"] = "CUBICSPLINE".into();
    rig.animate(
        2,
        "rotation",
        &[0.0, 1.0],
        &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
    );
    let mut shiny = Gltf::textured(&png([99; 4]));
    shiny.json["materials"][0] = json!({
        "normalTexture": {"index": 0},
        "extensions": {"KHR_materials_pbrSpecularGlossiness": {"specularGlossinessTexture": {"index": 0}}},
    });
    let seeds = [
        rig,
        shiny,
        #[cfg(feature = "ktx2")]
        Gltf::textured(&crate::support::ktx2::etc1s(3, &[0])),
        #[cfg(feature = "meshopt")]
        codecs::meshopt_streams::triangle(),
        #[cfg(feature = "draco")]
        codecs::draco_streams::strip(8),
    ];
    seeds
        .into_iter()
        .chain(codecs::image_files().into_iter().map(|(file, _)| file))
        .collect()
}

#[test]
fn mutated_and_cut_files_never_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    for seed in seeds() {
        let (glb, binary_length) = (seed.glb(), seed.binary.len());
        for _ in 0..1_500 {
            let mut file = glb.clone();
            for _ in 0..=random.usize(..3) {
                let in_binary = file.len().saturating_sub(1 + random.usize(..binary_length));
                let anywhere = random.usize(..file.len());
                match random.usize(..16) {
                    0 => file.truncate(anywhere + 1),
                    1 => file[anywhere] ^= 1 << random.usize(..8),
                    2..8 => file[in_binary] = [0, 0x7f, 0xff, anywhere as u8][random.usize(..4)],
                    _ => file = swap_value(&file, &mut random),
                }
            }
            exercise(&file);
        }
    }
}

/// With overflow checks on, the decoder panics on adding to a run length of `u32::MAX`.
#[cfg(feature = "ktx2")]
#[test]
fn an_endless_etc1s_run_costs_only_its_texture() {
    const REPEAT_LAST: u32 = 256;
    let image = crate::support::ktx2::etc1s(REPEAT_LAST, &[0xfe, 0xff, 0xff, 0xff, 0xff, 0xff]);
    let import = Gltf::textured(&image).load();
    assert_eq!(
        crate::support::kinds(import.warnings()),
        ["missing-texture"]
    );
}
