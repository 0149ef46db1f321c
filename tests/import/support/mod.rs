pub mod abuse;
pub mod bombs;
pub mod builder;
#[cfg(feature = "ktx2")]
pub mod ktx2;

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use serde_json::json;
use sinew::Pose;
use sinew::glam::Vec3;
use sinew::import::{Import, ImportError, Loader, Problem};
use sinew::mesh::MeshData;

pub use builder::Gltf;

impl Gltf {
    #[track_caller]
    pub fn load(&self) -> Import {
        Loader::new().load_bytes(&self.glb()).unwrap()
    }

    #[track_caller]
    pub fn refusal(&self) -> ImportError {
        Loader::new().load_bytes(&self.glb()).unwrap_err()
    }

    /// The triangle, unwrapped and lit, with `image` as texture 0 and the colour of material 0.
    pub fn textured(image: &[u8]) -> Self {
        let mut file = Self::triangle();
        file.attribute("NORMAL", "VEC3", [[0.0_f32, 0.0, 1.0]; 3].as_flattened());
        file.attribute("TEXCOORD_0", "VEC2", &[0.0_f32, 1.0, 1.0, 1.0, 0.0, 0.0]);
        let texture = json!({"index": file.texture(image)});
        let material = json!({"pbrMetallicRoughness": {"baseColorTexture": texture}});
        file.primitive()["material"] = file.push("materials", material).into();
        file
    }
}

/// An image of one colour.
pub fn encode(format: ImageFormat, side: u32, rgba: [u8; 4]) -> Vec<u8> {
    let image = image::DynamicImage::from(RgbaImage::from_pixel(side, side, rgba.into()));
    let mut bytes = Cursor::new(Vec::new());
    match format {
        ImageFormat::Jpeg => image.to_rgb8().write_to(&mut bytes, format).unwrap(),
        _ => image.write_to(&mut bytes, format).unwrap(),
    }
    bytes.into_inner()
}

pub fn png(rgba: [u8; 4]) -> Vec<u8> {
    encode(ImageFormat::Png, 2, rgba)
}

pub fn first_mesh(import: &Import) -> &MeshData {
    import.model().parts()[0].mesh.data()
}

pub fn kinds(problems: &[Problem]) -> Vec<&'static str> {
    problems.iter().map(Problem::kind).collect()
}

/// The first clip at `time`, or the rest pose if there is no clip.
pub fn pose_at(import: &Import, time: f32) -> Pose {
    let mut pose = Pose::new(import.model().skeleton());
    if let Some(clip) = import.model().clips().first() {
        clip.sample(time, &mut pose);
    }
    pose
}

/// Every part's vertices, one part after another.
pub fn positions_at(import: &Import, time: f32) -> Vec<Vec3> {
    let parts = import
        .model()
        .skinned_vertices(&pose_at(import, time))
        .collect::<Vec<_>>();
    parts.into_iter().flat_map(|part| part.positions).collect()
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: impl Into<Vec3>) {
    let wanted = wanted.into();
    assert!(found.abs_diff_eq(wanted, 1e-4), "{found} is not {wanted}");
}
