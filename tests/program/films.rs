//! `sinew render` of what moves: numbered PNGs, videos, ranges and labels; and the stage.

use std::process::Command;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;

use crate::run::{Folder, failure, is_orange};

fn orange_columns(image: &image::RgbaImage) -> Vec<u32> {
    let pixels = image.enumerate_pixels();
    pixels
        .filter(|(_, _, pixel)| is_orange(pixel.0))
        .map(|(x, _, _)| x)
        .collect()
}

#[test]
fn a_sequence_is_numbered_by_the_clips_own_frames() {
    let folder = Folder::new();
    folder.succeed("convert --keep Wave --resample 24 -o wave.glb");
    folder.succeed("render wave.glb --size 96x96 --sequence --range 0.5..0.58 -o w_##.v1.png");
    folder.succeed("render wave.glb --size 96x96 --sequence --range 0.5..0.51 --label -o w.png");
    assert_eq!(
        folder.names(),
        [
            "w-0012.png",
            "w_12.v1.png",
            "w_13.v1.png",
            "w_14.v1.png",
            "wave.glb"
        ]
    );
    let [plain, next, labelled] =
        ["w_12.v1.png", "w_13.v1.png", "w-0012.png"].map(|name| folder.image(name));
    assert!(plain != next);
    let differing = plain
        .enumerate_pixels()
        .filter(|&(x, y, pixel)| labelled.get_pixel(x, y) != pixel);
    assert_eq!(differing.map(|(_, y, _)| y).min(), Some(96 - 18));

    assert!(
        folder
            .fail("render --sequence --range 9..10 -o w.png")
            .contains("the range starts at 9")
    );
    assert!(
        folder
            .fail("render --label -o w.png")
            .contains("--sequence")
    );
}

#[test]
fn a_gif_keeps_to_its_range() {
    let folder = Folder::new();
    folder.succeed("render --clip Wave --size 32x32 --range 0.2..0.6 -o part.gif");
    let file = std::io::BufReader::new(std::fs::File::open(folder.path("part.gif")).unwrap());
    assert_eq!(GifDecoder::new(file).unwrap().into_frames().count(), 10);
}

#[test]
fn videos_have_the_clips_frames_and_colours() {
    let folder = Folder::new();
    for name in ["walk.mp4", "pipe:1.WEBM"] {
        folder.succeed(&format!(
            "render --clip Walk --size 199x200 --range ..0.2 -o {name}"
        ));
        let decoded = Command::new("ffmpeg")
            .arg("-i")
            .arg(folder.path(name))
            .args("-f rawvideo -pix_fmt rgba -".split(' '))
            .output()
            .expect("no ffmpeg; scripts/test installs it");
        assert!(String::from_utf8_lossy(&decoded.stderr).contains("30 fps"));
        assert_eq!(decoded.stdout.len(), 7 * 200 * 200 * 4);
        assert!(
            decoded
                .stdout
                .as_chunks::<4>()
                .0
                .iter()
                .any(|&pixel| is_orange(pixel))
        );
    }
}

#[test]
fn without_ffmpeg_a_video_says_so_and_replaces_nothing() {
    let folder = Folder::new();
    std::fs::write(folder.path("old.mp4"), "old").unwrap();
    let error = failure(
        folder
            .command("render --size 32x32 -o old.mp4")
            .env("PATH", ""),
    );
    assert!(error.contains("cannot run ffmpeg") && error.contains("--sequence"));
    assert_eq!(std::fs::read(folder.path("old.mp4")).unwrap(), b"old");
    assert!(
        folder
            .fail("render --transparent -o old.mp4")
            .contains(".webm")
    );
}

#[test]
fn a_sheet_follows_root_motion() {
    let folder = Folder::new();
    let [still, moving] = ["Run", "RunTravel"].map(|clip| {
        folder.succeed(&format!(
            "render --sheet --view side --size 160x160 --clip {clip} -o sheet.png"
        ));
        orange_columns(&folder.image("sheet.png"))
    });
    assert!(
        moving.len().abs_diff(still.len()) < still.len() / 10,
        "{} and {}",
        moving.len(),
        still.len()
    );
}

#[test]
fn the_floor_is_at_zero_wherever_the_character_is() {
    let folder = Folder::new();
    let import = sinew::import::mannequin();
    let (model, root) = (
        import.model(),
        import.model().skeleton().depth_first().next().unwrap(),
    );
    let lift = sinew::Channel::translations(root, [(0.0, sinew::glam::Vec3::Y * 0.6)]);
    let hover = sinew::Clip::new("Hover", model.skeleton(), [lift]).unwrap();
    let asset = import
        .asset()
        .clone()
        .with_model(model.clone().with_clips([hover]).unwrap())
        .unwrap();
    std::fs::write(
        folder.path("hero.glb"),
        sinew::export::to_glb(&asset).unwrap().bytes,
    )
    .unwrap();
    // The picture takes in the floor, and its shadow lies well under the shoes.
    folder.succeed("render hero.glb --clip Hover --transparent --size 200x200 -o hover.png");
    let image = folder.image("hover.png");
    let lowest = |holds: fn([u8; 4]) -> bool| {
        image
            .enumerate_pixels()
            .filter(|(_, _, pixel)| holds(pixel.0))
            .map(|(_, y, _)| y)
            .max()
            .unwrap()
    };
    let (shoes, shadow) = (lowest(is_orange), lowest(|pixel| pixel[3] > 20));
    assert!(shadow > shoes + 15, "{shoes} and {shadow}");
}
