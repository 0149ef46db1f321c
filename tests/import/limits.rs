use sinew::import::{ErrorKind, Limits, Loader};

use crate::support::bombs::bombs;
use crate::support::{Gltf, png};

#[test]
fn small_files_that_expand_hugely_are_refused_by_the_limit_that_they_pass() {
    for (what, limit, file) in bombs() {
        let error = Loader::new().load_bytes(&file).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{what}: {error}");
        assert!(error.message().contains(limit), "{what}: {error}");
    }
}

#[test]
fn each_limit_admits_a_file_that_reaches_it_and_refuses_one_more() {
    let mut file = Gltf::textured(&png([0; 4]));
    file.animate(0, "scale", &[0.0], &[1.0; 3]);
    let bytes = file.glb();
    type Field = fn(&mut Limits) -> &mut u64;
    let needs: [(Field, usize); 9] = [
        (|limits| &mut limits.file_bytes, bytes.len()),
        // Indices, positions, normals, coordinates, then one key and its value.
        (
            |limits| &mut limits.decoded_bytes,
            4 * (3 + 9 + 9 + 6 + 1 + 3),
        ),
        (|limits| &mut limits.image_pixels, 4),
        (|limits| &mut limits.image_bytes, 16 + png([0; 4]).len()),
        (|limits| &mut limits.nesting, 7),
        (|limits| &mut limits.nodes, 1),
        (|limits| &mut limits.parts, 1),
        (|limits| &mut limits.vertices, 3),
        (|limits| &mut limits.channels, 1),
    ];
    for (index, (field, needed)) in needs.into_iter().enumerate() {
        let load = |allowed: usize| {
            let mut limits = Limits::default();
            *field(&mut limits) = allowed as u64;
            let loaded = Loader::new().with_limits(limits).load_bytes(&bytes);
            loaded.err().map(|error| error.kind())
        };
        assert_eq!(load(needed), None, "limit {index}");
        assert_eq!(load(needed - 1), Some(ErrorKind::Limit), "limit {index}");
    }
}

#[test]
fn external_files_count_towards_the_file_limit() {
    let text = Gltf::triangle().text("big.bin");
    let mut limits = Limits::default();
    limits.file_bytes = 10_000;
    let loader = Loader::new().with_limits(limits);
    let error = loader
        .load_with(text.as_bytes(), |_| Ok(vec![0; 10_000]))
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.place()),
        (ErrorKind::Limit, Some("buffers[0].uri"))
    );
}

#[test]
fn a_png_is_weighed_by_its_header_alone() {
    let mut image = png([0; 4]);
    image[16..24].fill(0x7f);
    let error = Gltf::textured(&image[..24]).refusal();
    assert_eq!(
        (error.kind(), error.place()),
        (ErrorKind::Limit, Some("images[0]"))
    );
}
