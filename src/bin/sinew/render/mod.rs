//! `sinew render`: a pose or a contact sheet as a PNG, or a clip as a GIF.

mod sheet;
mod shot;

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use image::codecs::gif::{GifEncoder, Repeat};
use indicatif::{ProgressBar, ProgressIterator, ProgressStyle};
use shot::Shot;
pub use shot::{Look, Viewpoint};
use sinew::glam::{Quat, Vec3};
use sinew::{Clip, ModelPose};

use crate::character::Character;
use crate::input::{self, Input, posed};
use crate::scene::Drawing;
use crate::staging::Side;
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
    /// Width and height in pixels [default: 1024x1024, 480x480 for a GIF, 200x200 for each cell of a sheet]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    drawing: Drawing,
    /// Draw the bones through the mesh
    #[arg(long, conflicts_with = "crowd")]
    skeleton: bool,
    /// Colour the mesh by this joint's weights, from blue to red
    #[arg(long, value_name = "JOINT", conflicts_with = "crowd")]
    weights: Option<String>,
    /// Draw the triangles' edges
    #[arg(long, conflicts_with = "crowd")]
    wireframe: bool,
    /// Look along an axis, without perspective
    #[arg(long, value_enum)]
    view: Option<Side>,
    /// Look from this many degrees to the character's left, and above it
    #[arg(long, value_name = "YAW,PITCH", value_parser = parse_angle, allow_hyphen_values = true, conflicts_with = "view")]
    angle: Option<Quat>,
    /// Leave the background transparent
    #[arg(long)]
    transparent: bool,
    /// Draw a contact sheet: a row of moments for each clip, or for --clip alone
    #[arg(long, conflicts_with_all = ["time", "crowd"])]
    sheet: bool,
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

fn parse_angle(text: &str) -> Result<Quat, String> {
    let (yaw, pitch) = text
        .split_once(',')
        .ok_or("expected YAW,PITCH in degrees, such as 30,15")?;
    let (yaw, pitch) = (input::finite(yaw)?, input::finite(pitch)?);
    Ok(Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()))
}

impl Arguments {
    fn look(&self, character: &Character) -> Result<Look> {
        let facing = staging::facing(character);
        let viewpoint = match (self.view, self.angle) {
            (Some(side), _) => Viewpoint::Orthographic(facing * side.direction()),
            (None, Some(angle)) => Viewpoint::Perspective(facing * angle * Vec3::Z),
            (None, None) => Viewpoint::Usual,
        };
        let weights = self
            .weights
            .as_ref()
            .map(|name| character.model.skeleton().find(name));
        Ok(Look {
            drawing: self.drawing,
            viewpoint,
            skeleton: self.skeleton,
            weights: weights.transpose()?,
            wireframe: self.wireframe,
            transparent: self.transparent,
            hidden: Vec::new(),
        })
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments {
        input,
        clip,
        time,
        size,
        output,
        ..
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
    output::check_destination(output, &character.files)?;
    let named = clip
        .as_deref()
        .map(|wanted| character.clip_index(wanted))
        .transpose()?;
    let look = &arguments.look(&character)?;
    if arguments.sheet {
        ensure!(
            !animated,
            "a sheet is one picture: its name must end in .png"
        );
        let sheet = sheet::draw(&character, named, look, size.unwrap_or(sheet::CELL_SIZE))?;
        return write_png(&sheet, &character.files, output);
    }
    if animated {
        return write_gif(&character, named, look, size.unwrap_or(GIF_SIZE), output);
    }
    let clip = named
        .or(time.and(character.default_clip_index()))
        .map(|index| &character.model.clips()[index]);
    let (time, size) = (time.unwrap_or(0.0), size.unwrap_or(PNG_SIZE));
    let pose = posed(&character.model, clip, time);
    let (parts, model_pose) = (character.model.parts(), ModelPose::new(&pose));
    if !parts.is_empty() && !parts.iter().any(|part| model_pose.is_visible(part.node)) {
        output::report("warning", "the file hides every mesh in this pose");
    }
    let mut shot = Shot::new(
        &character,
        named,
        look,
        size,
        staging::pose_bounds(&character.model, &pose),
    )?;
    shot.studio.ground = Some(staging::ground_under(staging::clip_bounds(
        &character.model,
        clip,
    )));
    write_png(&shot.take(&pose, time)?, &character.files, output)
}

pub fn write_png(image: &image::RgbaImage, inputs: &[PathBuf], path: &Path) -> Result<()> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png)?;
    output::write_whole(path, inputs, png.get_ref())
}

pub fn write_gif(
    character: &Character,
    named: Option<usize>,
    look: &Look,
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
        look,
        size,
        staging::clip_bounds(model, clip),
    )?;
    shot.flatten_backdrop();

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
        let mut image = shot.take(
            &posed(model, clip, duration * (frame as f32 / frames)),
            duration / frames,
        )?;
        // A GIF's pixels are either there or not.
        image
            .pixels_mut()
            .filter(|pixel| pixel[3] < 160)
            .for_each(|pixel| pixel.0 = [0; 4]);
        encoder.encode_frame(image::Frame::from_parts(image, 0, 0, delay))?;
    }
    drop(encoder);
    output::write_whole(path, &character.files, &gif)
}
