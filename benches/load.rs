//! Times loading: `cargo bench --bench load -- [FILE]`. `docs/gltf.md` has the results.
//!
//! It sets Sinew beside `gltf::import` on FILE, grows a generated character tenfold, and has files
//! refused that pass the limits.

#[path = "../tests/import/support/bombs.rs"]
mod bombs;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/import/support/builder.rs"]
mod builder;
mod cost;

use std::hint::black_box;

use builder::Gltf;
use cost::Cost;
use serde_json::json;
use sinew::import::{self, Loader};

fn main() {
    let path = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"));
    let path =
        path.unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/mannequin.glb").to_owned());
    let [peer, sinew] = Cost::of(
        40,
        [
            &|| {
                drop(black_box(
                    gltf::import(&path).expect("gltf should load the file"),
                ))
            },
            &|| {
                drop(black_box(
                    import::load(&path).expect("Sinew should load the file"),
                ))
            },
        ],
    );
    peer.print("gltf::import");
    sinew.print_beside("sinew::import::load", peer);

    let load = |file: &[u8]| {
        drop(black_box(
            Loader::new().load_bytes(file).expect("it should load"),
        ))
    };
    let base = character(1, 1, 1);
    for (what, larger) in [
        ("10x the vertices", character(10, 1, 1)),
        ("10x the keys in a channel", character(1, 1, 10)),
        (
            "10x the vertices, joints and channels",
            character(10, 10, 1),
        ),
    ] {
        let [small, large] = Cost::of(8, [&|| load(&base), &|| load(&larger)]);
        small.print("a generated character");
        large.print_beside(what, small);
    }

    for (what, _, file) in bombs::bombs() {
        let refuse = || {
            drop(
                Loader::new()
                    .load_bytes(&file)
                    .expect_err("it should be refused"),
            )
        };
        Cost::of(3, [&refuse])[0].print(&format!("refused: {what}"));
    }
}

/// A character of about 7,000 vertices, 41 joints and 76 clips, each of which keys every joint's three
/// properties 30 times, with those counts multiplied.
fn character(vertices: usize, joints: usize, keys: usize) -> Vec<u8> {
    let vertices = 6_999 * vertices;
    let joints = 41 * joints;
    let keys = 30 * keys;
    let wavy = |count: usize| -> Vec<f32> { (0..count).map(|at| (at as f32).sin()).collect() };
    let mut file = Gltf::triangle();
    file.attribute("POSITION", "VEC3", &wavy(3 * vertices));
    file.attribute("NORMAL", "VEC3", &wavy(3 * vertices));
    file.attribute("TEXCOORD_0", "VEC2", &wavy(2 * vertices));
    let indices: Vec<u16> = (0..4 * vertices).map(|at| (at % joints) as u16).collect();
    file.attribute("JOINTS_0", "VEC4", &indices);
    file.attribute("WEIGHTS_0", "VEC4", &vec![0.25_f32; 4 * vertices]);
    file.json["nodes"][0]["skin"] = 0.into();
    for joint in 1..=joints {
        let children: Vec<usize> = (2 * joint..=joints.min(2 * joint + 1)).collect();
        file.push("nodes", json!({"children": children}));
    }
    file.json["skins"] = json!([{"joints": (1..=joints).collect::<Vec<_>>()}]);
    let times: Vec<f32> = (0..keys).map(|key| key as f32 / 30.0).collect();
    let turns: Vec<f32> = times
        .iter()
        .flat_map(|t| [t.sin(), 0.0, 0.0, t.cos()])
        .collect();
    let moves = wavy(3 * keys);
    for _ in 0..76 {
        file.push("animations", json!({}));
        let input = file.accessor("SCALAR", &times);
        for joint in 1..=joints {
            for (path, shape, values) in [
                ("translation", "VEC3", &moves),
                ("rotation", "VEC4", &turns),
                ("scale", "VEC3", &moves),
            ] {
                let output = file.accessor(shape, values);
                file.channel(joint, path, input, output);
            }
        }
    }
    file.glb()
}
