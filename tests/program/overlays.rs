//! `sinew render`'s overlays, views, transparency and contact sheets.

use image::RgbaImage;

use crate::run::{Folder, is_orange};

fn render(options: &str) -> RgbaImage {
    let folder = Folder::new();
    folder.succeed(&format!("render --size 160x160 -o out.png {options}"));
    folder.image("out.png")
}

#[test]
fn each_overlay_and_view_changes_the_picture() {
    let options = [
        "",
        "--skeleton",
        "--wireframe",
        "--view front",
        "--view side",
        "--view top",
        "--angle -120,30",
    ];
    let pictures = options.map(render);
    for (index, picture) in pictures.iter().enumerate() {
        assert!(!pictures[..index].contains(picture), "{}", options[index]);
    }
}

#[test]
fn weights_colour_only_the_joints_own_side() {
    for skinning in ["vertex", "compute"] {
        let picture = render(&format!(
            "--view front --weights forearm.L --skinning {skinning}"
        ));
        let red = picture
            .enumerate_pixels()
            .filter(|(_, _, pixel)| pixel[0] > 150 && pixel[1] < 60);
        let columns: Vec<u32> = red.map(|(x, ..)| x).collect();
        assert!(columns.len() > 10 && columns.iter().all(|&x| x > 80));
    }
    assert!(
        Folder::new()
            .fail("render --weights forarm.L -o out.png")
            .contains("forearm.L")
    );
}

#[test]
fn a_transparent_background_leaves_the_character_opaque() {
    let picture = render("--transparent");
    assert_eq!(picture.get_pixel(0, 0)[3], 0);
    assert!(
        picture
            .pixels()
            .any(|pixel| is_orange(pixel.0) && pixel[3] == 255)
    );
}

#[test]
fn a_sheet_has_a_row_of_moments_for_each_clip() {
    let row = render("--sheet --clip Walk");
    assert_eq!(row.dimensions(), (8 * 160, 160 + 22));
    let cell = |column: u32| image::imageops::crop_imm(&row, 160 * column, 22, 160, 160).to_image();
    assert!(cell(0) != cell(2));

    let folder = Folder::new();
    let clips = sinew::import::load(crate::run::MANNEQUIN)
        .unwrap()
        .model()
        .clips()
        .len() as u32;
    folder.succeed("render --sheet --size 32x32 -o all.png");
    assert_eq!(folder.image("all.png").height(), clips * (32 + 22));
    assert!(folder.fail("render --sheet -o all.gif").contains(".png"));
    assert!(
        folder
            .fail("render --sheet --size 8192x8192 -o all.png")
            .contains("too large")
    );
}
