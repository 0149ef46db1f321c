//! What the fuzz target and the seeded mutation test both do to a file.

use std::ops::Range;

use fastrand::Rng;
use sinew::Pose;
use sinew::import::{Limits, Loader};

/// Puts a file through everything that a game or `sinew check` would. Only a panic is a failure.
pub fn exercise(file: &[u8]) {
    let mut limits = Limits::default();
    (limits.decoded_bytes, limits.vertices) = (4 << 20, 50_000);
    (limits.image_pixels, limits.image_bytes) = (1 << 16, 1 << 20);
    (limits.nodes, limits.parts) = (10_000, 10_000);
    let import = match Loader::new().with_limits(limits).load_bytes(file) {
        Ok(import) => import,
        Err(error) => return assert_printable(&error.to_string()),
    };
    for problem in import.diagnose() {
        assert_printable(&problem.to_string());
    }
    let model = import.model();
    let mut pose = Pose::new(model.skeleton());
    for clip in model.clips().iter().take(4) {
        for share in [-1.0, 0.0, 2.0, 0.37] {
            clip.sample(share * clip.duration(), &mut pose);
        }
        clip.blend_into(0.1, 0.5, &mut pose);
    }
    for (part, vertices) in model.parts().iter().zip(model.skinned_vertices(&pose)) {
        assert_eq!(vertices.positions.len(), part.mesh.data().positions.len());
    }
}

fn assert_printable(text: &str) {
    assert!(
        !text.is_empty() && !text.contains(char::is_control),
        "{text:?}"
    );
}

const AWKWARD_VALUES: &str = r#"0 1 2 3 4 5 6 7 12 -1 0.5 255 65536 4294967295 1e-40 3e38 -3e38 1e39
    5120 5121 5122 5123 5125 5126 null true [] {} "" "\u001b[2J" "SCALAR" "VEC2" "VEC3" "VEC4" "MAT4"
    "STEP" "CUBICSPLINE" "weights" "rotation" "pointer" "/nodes/0/weights/0" "JOINTS_1" "matrix""#;

/// The file with one number or string of its JSON replaced by an awkward value, or by another of
/// its own. A binary file's lengths are kept right.
pub fn swap_value(file: &[u8], random: &mut Rng) -> Vec<u8> {
    const GLB_JSON_START: usize = 20;
    let is_binary = file.starts_with(b"glTF") && file.len() > GLB_JSON_START;
    let json = if is_binary {
        let length = u32::from_le_bytes([file[12], file[13], file[14], file[15]]) as usize;
        GLB_JSON_START..file.len().min(GLB_JSON_START + length)
    } else {
        0..file.len()
    };
    let values = scalars(file, json.clone());
    if values.is_empty() {
        return file.to_vec();
    }
    let awkward: Vec<&str> = AWKWARD_VALUES.split_whitespace().collect();
    let new = match random.usize(..3) {
        0 => &file[values[random.usize(..values.len())].clone()],
        _ => awkward[random.usize(..awkward.len())].as_bytes(),
    };
    let old = &values[random.usize(..values.len())];
    let mut changed = [&file[..old.start], new, &file[old.end..]].concat();
    if is_binary {
        let lengths = [changed.len(), json.len() + new.len() - old.len()];
        changed[8..16].copy_from_slice(lengths.map(|n| (n as u32).to_le_bytes()).as_flattened());
    }
    changed
}

/// Where the numbers and strings are in a run of JSON.
fn scalars(file: &[u8], json: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = json.start;
    while at < json.end {
        let rest = &file[at + 1..json.end];
        let length = match file[at] {
            b'"' => rest
                .iter()
                .position(|&byte| byte == b'"')
                .map(|end| end + 2),
            b'-' | b'0'..=b'9' => rest
                .iter()
                .position(|b| b",]} \n".contains(b))
                .map(|end| end + 1),
            _ => None,
        };
        found.extend(length.map(|length| at..at + length));
        at += length.unwrap_or(1);
    }
    found
}
