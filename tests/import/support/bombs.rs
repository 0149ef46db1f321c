//! Small files that would expand past the default limits.

use serde_json::json;

use super::builder::Gltf;

/// What the file does, the limit that stops it, and its bytes.
pub fn bombs() -> Vec<(&'static str, &'static str, Vec<u8>)> {
    let with_extras = |extras: String| {
        format!(r#"{{"asset":{{"version":"2.0"}},"extras":{extras}}}"#).into_bytes()
    };
    let mut bombs = vec![
        (
            "4 billion vertices without data",
            "vertices",
            hollow_mesh(4_000_000_000).glb(),
        ),
        ("one mesh on 5,000 nodes", "vertices", repeated_mesh().glb()),
        (
            "one accessor in 5,000 morph targets",
            "decoded_bytes",
            repeated_morph().glb(),
        ),
        (
            "one sampler in 5,000 channels",
            "decoded_bytes",
            repeated_keys().glb(),
        ),
        ("a billion GPU instances", "nodes", instances().glb()),
        (
            "one image of 65,535 x 65,535",
            "image_pixels",
            images(1, 65_535).glb(),
        ),
        (
            "100 images of 8,192 x 8,192",
            "image_bytes",
            images(100, 8_192).glb(),
        ),
        (
            "lists nested 100,000 deep",
            "nesting",
            with_extras("[".repeat(100_000)),
        ),
        (
            "5 million empty objects",
            "json_values",
            with_extras(format!("[{}0]", "{},".repeat(5_000_000))),
        ),
    ];
    if cfg!(feature = "meshopt") {
        bombs.push((
            "a meshopt view of 256 GB",
            "decoded_bytes",
            meshopt_view().glb(),
        ));
    }
    bombs
}

fn hollow(file: &mut Gltf, count: u32) -> usize {
    file.push(
        "accessors",
        json!({"componentType": 5126, "type": "VEC3", "count": count}),
    )
}

fn hollow_mesh(vertices: u32) -> Gltf {
    let mut file = Gltf::triangle();
    file.primitive()["attributes"]["POSITION"] = hollow(&mut file, vertices).into();
    file
}

fn repeated_mesh() -> Gltf {
    let mut file = hollow_mesh(100_000);
    file.json["nodes"] = vec![json!({"mesh": 0}); 5_000].into();
    file
}

fn repeated_morph() -> Gltf {
    let mut file = hollow_mesh(100_000);
    let deltas = file.accessor("VEC3", &vec![1.0_f32; 300_000]);
    file.primitive()["targets"] = vec![json!({"POSITION": deltas}); 5_000].into();
    file
}

fn repeated_keys() -> Gltf {
    let mut file = Gltf::triangle();
    let times: Vec<f32> = (0..100_000).map(|key| key as f32).collect();
    file.animate(0, "scale", &times, &times.repeat(3));
    let channels = &mut file.json["animations"][0]["channels"];
    *channels = vec![channels[0].clone(); 5_000].into();
    file
}

fn instances() -> Gltf {
    let mut file = Gltf::triangle();
    let attributes = json!({"TRANSLATION": hollow(&mut file, 1_000_000_000)});
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file
}

/// JPEG headers, which have no checksum to keep right, that claim `side` pixels each way.
fn images(count: usize, side: u16) -> Gltf {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 8)
        .write_to(&mut jpeg, image::ImageFormat::Jpeg)
        .unwrap();
    let mut jpeg = jpeg.into_inner();
    let frame = jpeg
        .windows(2)
        .position(|mark| mark == [0xff, 0xc0])
        .unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
    let mut file = Gltf::triangle();
    let primitives: Vec<_> = (0..count)
        .map(|_| {
            let material = json!({"emissiveTexture": {"index": file.texture(&jpeg)}});
            json!({"attributes": {"POSITION": 0}, "material": file.push("materials", material)})
        })
        .collect();
    file.json["meshes"][0]["primitives"] = primitives.into();
    file
}

fn meshopt_view() -> Gltf {
    let mut file = Gltf::triangle();
    file.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": {
        "buffer": 0, "byteLength": 36, "byteStride": 256, "count": 1_000_000_000, "mode": "ATTRIBUTES",
    }});
    file
}
