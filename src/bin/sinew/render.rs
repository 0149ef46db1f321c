//! `sinew render`: a pose as a PNG, or a clip as a GIF.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use image::codecs::gif::{GifEncoder, Repeat};
use indicatif::{ProgressBar, ProgressIterator, ProgressStyle};
use sinew::gpu::{Camera, Studio};
use sinew::{Bounds, Clip, Pose};

use crate::character::Character;
use crate::crowd::Formation;
use crate::device::Gpu;
use crate::input::{self, Input, posed};
use crate::scene::{Drawing, IMAGE_FORMAT, Scene};
use crate::{output, staging};

pub const GIF_SIZE: [u32; 2] = [480, 480];
const PNG_SIZE: [u32; 2] = [1024, 1024];
const LARGEST_SIDE: u32 = 8192;
/// GIF delays are whole hundredths of a second, which this rate meets exactly.
const GIF_FRAMES_PER_SECOND: f32 = 25.0;
/// A clip longer than this allows for is drawn at a lower rate.
const MOST_GIF_FRAMES: f32 = 750.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The clip, by name or index [default: the rest pose; the first clip for a GIF or with --time]
    #[arg(long)]
    clip: Option<String>,
    /// The moment that a PNG shows, in seconds [default: 0]
    #[arg(long, value_parser = input::finite, allow_negative_numbers = true)]
    time: Option<f32>,
    /// Width and height in pixels [default: 1024x1024, or 480x480 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    drawing: Drawing,
    /// The file to write: a .png of one pose, or a .gif of the whole clip
    #[arg(short, long)]
    output: PathBuf,
}

pub fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| {
        text.parse()
            .ok()
            .filter(|side| (1..=LARGEST_SIDE).contains(side))
    };
    let size = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| {
        format!("expected WIDTHxHEIGHT, each from 1 to {LARGEST_SIDE}, such as 800x600")
    })
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments {
        input,
        clip,
        time,
        size,
        drawing,
        output,
    } = arguments;
    let animated = match output
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
    {
        Some(extension) if extension == "png" => false,
        Some(extension) if extension == "gif" => true,
        _ => bail!(
            "cannot write {}: the name must end in .png or .gif",
            output.display()
        ),
    };
    let character = input.load()?;
    let named = clip
        .as_deref()
        .map(|wanted| character.clip_index(wanted))
        .transpose()?;
    if animated {
        return write_gif(
            &character,
            named,
            *drawing,
            size.unwrap_or(GIF_SIZE),
            output,
        );
    }
    let clip = named
        .or(time.and(character.default_clip_index()))
        .map(|index| &character.model.clips()[index]);
    let (time, size) = (time.unwrap_or(0.0), size.unwrap_or(PNG_SIZE));
    let pose = posed(&character.model, clip, time);
    let mut shot = Shot::new(
        &character,
        named,
        *drawing,
        size,
        staging::pose_bounds(&character.model, &pose),
    )?;
    shot.studio.ground = Some(staging::ground_under(staging::clip_bounds(
        &character.model,
        clip,
    )));
    let mut png = Cursor::new(Vec::new());
    shot.take(&pose, time)?
        .write_to(&mut png, image::ImageFormat::Png)?;
    output::write_whole(output, &character.files, png.get_ref())
}

/// A scene, with a camera and lights that stay where they are.
struct Shot {
    scene: Scene,
    camera: Camera,
    studio: Studio,
    size: [u32; 2],
}

impl Shot {
    /// Frames `bounds`, or the front of the crowd, which plays the `named` clip if there is one.
    fn new(
        character: &Character,
        named: Option<usize>,
        drawing: Drawing,
        size: [u32; 2],
        bounds: Bounds,
    ) -> Result<Self> {
        let aspect = size[0] as f32 / size[1] as f32;
        let formation = drawing
            .crowd
            .map(|count| Formation::new(&character.model, count, named))
            .transpose()?;
        let camera = formation.as_ref().map_or_else(
            || Camera::framing(bounds, staging::first_view(character), aspect),
            |formation| formation.camera(aspect),
        );
        let mut studio = staging::studio(&camera, staging::ground_under(bounds));
        studio.shadow_bounds = formation.as_ref().map(Formation::shadow_bounds);
        let mut scene = Scene::new(
            Gpu::headless()?,
            IMAGE_FORMAT,
            &character.model,
            drawing.skinning,
        )?;
        formation
            .iter()
            .try_for_each(|formation| scene.show_crowd(formation))?;
        Ok(Self {
            scene,
            camera,
            studio,
            size,
        })
    }

    /// A crowd is first played on by `seconds`.
    fn take(&mut self, pose: &Pose, seconds: f32) -> Result<image::RgbaImage> {
        self.scene
            .crowd
            .iter_mut()
            .for_each(|crowd| crowd.advance(seconds));
        self.scene
            .photograph(self.size, pose.into(), &self.camera, self.studio)
    }
}

pub fn write_gif(
    character: &Character,
    named: Option<usize>,
    drawing: Drawing,
    size: [u32; 2],
    path: &Path,
) -> Result<()> {
    output::check_destination(path, &character.files)?;
    let model = &character.model;
    let clip = named
        .or(character.default_clip_index())
        .map(|index| &model.clips()[index]);
    let mut shot = Shot::new(
        character,
        named,
        drawing,
        size,
        staging::clip_bounds(model, clip),
    )?;
    // A gradient would spend the GIF's 256 colours, and still show bands.
    shot.studio.backdrop = Some([staging::BACKDROP[0]; 2]);

    let duration = clip.map_or(0.0, Clip::duration);
    let frames = (duration * GIF_FRAMES_PER_SECOND)
        .round()
        .clamp(1.0, MOST_GIF_FRAMES);
    let hundredths = (100.0 * duration / frames)
        .round()
        .clamp(2.0, f32::from(u16::MAX));
    let delay =
        image::Delay::from_saturating_duration(Duration::from_millis(10 * hundredths as u64));
    let style = ProgressStyle::with_template("rendering {bar:30} {pos}/{len} frames, {eta} left")?;
    let progress = ProgressBar::new(frames as u64).with_style(style);

    let mut gif = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut gif, 8);
    encoder.set_repeat(Repeat::Infinite)?;
    for frame in (0..frames as u32).progress_with(progress) {
        let image = shot.take(
            &posed(model, clip, duration * (frame as f32 / frames)),
            duration / frames,
        )?;
        encoder.encode_frame(image::Frame::from_parts(image, 0, 0, delay))?;
    }
    drop(encoder);
    output::write_whole(path, &character.files, &gif)
}
