//! Each decoder, on whole input and on input that is cut off.

use image::ImageFormat;
use serde_json::json;
use sinew::import::Loader;

use crate::support::{Gltf, encode, first_mesh, kinds};

const ORANGE: [u8; 4] = [250, 120, 10, 255];

/// A textured file for each image format, and the buffer view of its image.
pub fn image_files() -> Vec<(Gltf, usize)> {
    let images = [
        (encode(ImageFormat::Png, 4, ORANGE), None),
        (encode(ImageFormat::Jpeg, 4, ORANGE), None),
        (
            encode(ImageFormat::WebP, 4, ORANGE),
            Some("EXT_texture_webp"),
        ),
        #[cfg(feature = "ktx2")]
        (
            crate::support::ktx2::uastc(ORANGE),
            Some("KHR_texture_basisu"),
        ),
    ];
    let files = images.map(|(image, extension)| {
        let mut file = Gltf::textured(&image);
        if let Some(extension) = extension {
            file.json["textures"][0] = json!({"extensions": {extension: {"source": 0}}});
        }
        let view = file.json["images"][0]["bufferView"].as_u64().unwrap();
        (file, view as usize)
    });
    files.into()
}

/// The file with the length at `pointer` set to each smaller value in turn.
fn shortened(file: &Gltf, pointer: &str) -> impl Iterator<Item = Vec<u8>> {
    let (mut file, pointer) = (file.clone(), format!("{pointer}/byteLength"));
    (0..file.json.pointer(&pointer).unwrap().as_u64().unwrap()).map(move |length| {
        *file.json.pointer_mut(&pointer).unwrap() = length.into();
        file.glb()
    })
}

#[test]
fn images_decode_whole_and_are_only_a_warning_cut_off() {
    for (file, view) in image_files() {
        let import = file.load();
        assert_eq!(import.warnings(), []);
        let image = &first_mesh(&import)
            .material
            .base_color_texture
            .as_ref()
            .unwrap()
            .image;
        assert_eq!(image.size(), [4, 4]);
        let mut channels = image.rgba().iter().zip(ORANGE.iter().cycle());
        assert!(
            channels.all(|(a, b)| a.abs_diff(*b) <= 2),
            "{:?}",
            image.rgba()
        );
        for cut in shortened(&file, &format!("/bufferViews/{view}")) {
            let import = Loader::new().load_bytes(&cut).unwrap();
            let is_lost = first_mesh(&import).material.base_color_texture.is_none();
            assert_eq!(kinds(import.warnings()) == ["missing-texture"], is_lost);
        }
    }
}

#[cfg(feature = "ktx2")]
#[test]
fn etc1s_decodes() {
    let import = Gltf::textured(&crate::support::ktx2::etc1s(3, &[0])).load();
    let texture = first_mesh(&import).material.base_color_texture.as_ref();
    assert_eq!(
        texture.unwrap().image.rgba(),
        [124, 124, 124, 255].repeat(16)
    );
}

#[cfg(feature = "meshopt")]
pub mod meshopt_streams {
    use super::*;
    use crate::support::builder::CORNERS;

    const NAME: &str = "KHR_meshopt_compression";

    /// The triangle, with view 0 for its positions and view 1 for its indices compressed.
    pub fn triangle() -> Gltf {
        let mut file = Gltf::triangle();
        file.primitive()["indices"] = file.accessor("SCALAR", &[0_u16; 3]).into();
        // The exponential filter keeps a mantissa in 24 bits under an exponent, here 2.
        let vertices = CORNERS.map(|x| x as u32 | 2 << 24);
        let streams = [
            (
                meshopt::encode_vertex_buffer(vertices.as_chunks::<3>().0),
                "ATTRIBUTES",
                12,
                "EXPONENTIAL",
            ),
            (
                meshopt::encode_index_buffer(&[0, 2, 1], 3),
                "TRIANGLES",
                2,
                "NONE",
            ),
        ];
        for (view, (stream, mode, stride, filter)) in streams.into_iter().enumerate() {
            let stored = file.view(&stream.unwrap());
            let mut json = file.json["bufferViews"][stored].clone();
            (json["mode"], json["filter"]) = (mode.into(), filter.into());
            (json["byteStride"], json["count"]) = (stride.into(), 3.into());
            file.json["bufferViews"][view] =
                json!({"buffer": 1, "byteLength": 3 * stride, "extensions": {NAME: json}});
        }
        file.push(
            "buffers",
            json!({"byteLength": 36, "extensions": {NAME: {"fallback": true}}}),
        );
        file
    }

    #[test]
    fn decode_whole_and_are_refused_cut_off() {
        let import = triangle().load();
        let mesh = first_mesh(&import);
        assert_eq!(
            bytemuck::cast_slice::<_, f32>(&mesh.positions),
            CORNERS.map(|x| 4.0 * x)
        );
        assert_eq!(mesh.indices, [0, 2, 1]);
        for view in 0..2 {
            for cut in shortened(
                &triangle(),
                &format!("/bufferViews/{view}/extensions/{NAME}"),
            ) {
                let error = Loader::new().load_bytes(&cut).unwrap_err();
                assert!(error.message().contains("meshopt"), "{error}");
            }
        }
    }

    #[test]
    fn sizes_that_the_library_would_abort_on_are_refused() {
        for (view, key, value) in [
            (0, "byteStride", json!(0)),
            (0, "byteStride", json!(6)),
            (0, "byteStride", json!(260)),
            (0, "filter", json!("QUATERNION")),
            (1, "count", json!(4)),
            (1, "filter", json!("EXPONENTIAL")),
        ] {
            let mut file = triangle();
            file.json["bufferViews"][view]["extensions"][NAME][key] = value;
            assert!(file.refusal().message().contains("fits the stride"));
        }
    }
}

#[cfg(feature = "draco")]
pub mod draco_streams {
    use draco_core::{
        DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder,
        PointAttribute,
    };
    use sinew::glam::Vec3;

    use super::*;

    /// A zigzag strip of triangles, whose stream is view 1.
    pub fn strip(vertices: u32) -> Gltf {
        let corners: Vec<[f32; 3]> = (0..vertices)
            .map(|at| [(at / 2) as f32, (at % 2) as f32, 0.0])
            .collect();
        let mut positions = PointAttribute::new();
        positions.init(
            GeometryAttributeType::Position,
            3,
            DataType::Float32,
            false,
            corners.len(),
        );
        positions
            .buffer_mut()
            .write(0, bytemuck::cast_slice(&corners));
        let mut mesh = Mesh::new();
        mesh.set_num_points(corners.len());
        mesh.add_attribute(positions);
        for at in 0..vertices - 2 {
            mesh.add_face([at, at + 2 - at % 2, at + 1 + at % 2].map(draco_core::PointIndex));
        }
        let (mut encoder, mut stream) = (MeshEncoder::new(), EncoderBuffer::new());
        encoder.set_mesh(mesh);
        encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();
        let mut file = Gltf::triangle();
        file.json["accessors"][0] =
            json!({"componentType": 5126, "type": "VEC3", "count": vertices});
        let extension =
            json!({"bufferView": file.view(stream.data()), "attributes": {"POSITION": 0}});
        file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": extension});
        file
    }

    #[test]
    fn decode_whole_and_are_refused_cut_off() {
        let import = strip(6).load();
        let mesh = first_mesh(&import);
        assert_eq!((mesh.positions.len(), mesh.indices.len()), (6, 12));
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
            assert_eq!((b - a).cross(c - a), Vec3::Z);
        }
        for cut in shortened(&strip(6), "/bufferViews/1") {
            let error = Loader::new().load_bytes(&cut).unwrap_err();
            assert!(error.message().contains("Draco"), "{error}");
        }
    }

    #[test]
    fn cannot_outgrow_what_their_accessors_declare() {
        let mut file = strip(1_000);
        file.json["accessors"][0]["count"] = 999.into();
        assert_eq!(first_mesh(&file.load()).positions.len(), 1_000);
        file.json["accessors"][0]["count"] = 3.into();
        assert!(file.refusal().message().contains("Draco"));
    }
}
