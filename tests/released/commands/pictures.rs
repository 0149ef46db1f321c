//! `sinew render`, and the viewer without a display. Flags share runs, since drawing is slow.

use super::folder::Folder;

/// The program's picture of the triangle, at 24x16.
#[track_caller]
fn render(flags: &str, name: &str) -> image::RgbaImage {
    let folder = Folder::new();
    folder.run(
        &format!("render triangle.gltf --size 24x16 {flags} {name}"),
        0,
    );
    folder.image(name)
}

fn is_opaque(picture: &image::RgbaImage) -> bool {
    picture.pixels().all(|pixel| pixel[3] == 255)
}

#[test]
fn a_pose_is_drawn_to_a_png() {
    let flags = "--clip Lift --time 0.04 --view front --transparent --skinning vertex --output";
    let picture = render(flags, "pose.png");
    assert_eq!(picture.dimensions(), (24, 16));
    assert!(!is_opaque(&picture) && picture.pixels().any(|pixel| pixel[3] == 255));

    let flags = "--view side --skeleton --weights tip --wireframe --skinning compute --time -1 -o";
    assert!(is_opaque(&render(flags, "overlays.png")));
}

#[test]
fn a_crowd_is_drawn_to_a_gif() {
    let flags = "--crowd 2 --angle -30,10 --scene 0 --animations triangle.gltf --clip 1 -o";
    assert_eq!(render(flags, "crowd.gif").dimensions(), (24, 16));
}

#[test]
fn a_sheet_has_eight_moments_in_a_row() {
    assert_eq!(render("--sheet --view top -o", "sheet.png").width(), 8 * 24);
}

/// Elsewhere there is always a display.
#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_viewer_writes_a_gif() {
    let folder = Folder::new();
    let flags = "--clip Lift --scene 0 --animations triangle.gltf --crowd 2 --skinning compute";
    let printed = folder.run(&format!("triangle.gltf {flags}"), 0).stdout;
    assert!(String::from_utf8(printed).unwrap().contains("triangle.gif"));
    assert!(is_opaque(&folder.image("triangle.gif")));

    // The flag is taken, since a missing file is not a usage error.
    folder.run("absent.glb --skinning vertex", 1);
}
