//! What the fuzz target and the seeded mutation tests both do to a file of any format.

use sinew::import::{Import, Limits, Loader};
use sinew::{Animator, Character, CharacterDef, Graph, Pose, cooked, export};

/// Gives a cooked file the right length and hash, without which nothing gets past its header.
pub fn sealed(mut file: Vec<u8>) -> Vec<u8> {
    if file.starts_with(b"\x89SINEW") && file.len() >= 20 {
        let fields = [file.len() as u32 - 20, crc32fast::hash(&file[20..])];
        file[12..20].copy_from_slice(fields.map(u32::to_le_bytes).as_flattened());
    }
    file
}

/// Loads and plays a file, and writes it in both formats. Only a panic is a failure, or a cooked
/// file that does not read back. Gives whether it loaded.
pub fn convert(file: &[u8]) -> bool {
    let mut limits = Limits::default();
    (limits.decoded_bytes, limits.vertices) = (32 << 20, 50_000);
    (limits.image_pixels, limits.image_bytes) = (1 << 16, 1 << 20);
    (limits.nodes, limits.parts) = (2_000, 2_000);
    let import = match Loader::new().with_limits(limits).load_bytes(file) {
        Ok(import) => import,
        Err(error) => {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            return false;
        }
    };
    play(&import);
    drop(export::to_glb(import.asset()));
    if let Ok(bytes) = cooked::to_bytes(import.asset()) {
        cooked::Reader::new().read(&bytes).unwrap();
    }
    true
}

fn play(import: &Import) {
    let model = import.model();
    let mut pose = Pose::new(model.skeleton());
    for clip in model.clips().iter().take(4) {
        for share in [-1.0, 0.0, 2.0, 0.37] {
            clip.sample(share * clip.duration(), &mut pose);
        }
    }
    let mut animator = Animator::new(&Graph::from_clips(model));
    animator.advance(0.4);
    animator.evaluate(&mut pose);
    import
        .springs()
        .update(&mut pose, sinew::Transform::IDENTITY, 0.05);
    assert_eq!(model.skinned_vertices(&pose).count(), model.parts().len());
    drop(import.humanoid());
    // Only this reads a cooked file's graph and searches its database.
    if let Ok(definition) = CharacterDef::builder(import.asset().clone()).build() {
        let mut character = Character::new(&definition, sinew::Transform::IDENTITY);
        character.steer(sinew::glam::Vec3::Z, None);
        (0..4).for_each(|_| character.update(0.2, |_| None));
    }
}
