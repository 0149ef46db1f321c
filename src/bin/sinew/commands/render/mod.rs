//! `sinew render`: a pose or a contact sheet as a PNG, or a clip as a GIF, a video or numbered PNGs.

mod caption;
mod files;
mod film;
mod sequence;
mod sheet;
mod shot;
mod video;

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
pub use files::{write_gif, write_png};
pub use film::Take;
use shot::Shot;
pub use shot::{Look, Viewpoint};
use sinew::ModelPose;
use sinew::glam::{Quat, Vec3};
use video::Codec;

use crate::host;
use crate::host::output;
use crate::host::progress::Progress;
use crate::inputs::face::Face;
use crate::inputs::input::{self, Input, posed};
use crate::inputs::subject::Subject;
use crate::stage::framing;
use crate::stage::framing::Side;
use crate::stage::scene::Drawing;

pub const GIF_SIZE: [u32; 2] = [480, 480];
const PNG_SIZE: [u32; 2] = [1024, 1024];
const VIDEO_SIZE: [u32; 2] = [1280, 720];
const LARGEST_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The clip, by name or index [default: the rest pose; the first clip for what moves, or with --time]
    #[arg(long)]
    clip: Option<String>,
    /// The moment that a PNG shows, in seconds [default: 0]
    #[arg(long, value_parser = input::finite, allow_negative_numbers = true)]
    time: Option<f32>,
    /// Width and height in pixels [default: 1024x1024, 480x480 for a GIF, 1280x720 for a video, 200x200 for each cell of a sheet]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    face: Face,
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
    /// Write a PNG for each frame, with its number in place of the name's #### or at its end
    #[arg(long, conflicts_with_all = ["time", "sheet"])]
    sequence: bool,
    /// Film only these seconds of the clip, as in 0.5..2
    #[arg(long, value_name = "START..END", value_parser = input::span)]
    range: Option<Range<f32>>,
    /// Frames a second [default: the clip's own rate; 25 for a GIF]
    #[arg(long, value_parser = parse_rate)]
    fps: Option<f32>,
    /// Write the clip's name and frame on each frame
    #[arg(long)]
    label: bool,
    /// Move the camera with a clip that travels, as a sheet's always does
    #[arg(long, conflicts_with = "crowd")]
    follow: bool,
    /// Draw the floor's metre grid and forward arrow
    #[arg(long, conflicts_with = "crowd")]
    grid: bool,
    /// The file to write: a .png of one pose, or a .gif, .mp4 or .webm of the clip
    #[arg(short, long)]
    output: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Still,
    Sheet,
    Sequence,
    Gif,
    Video(Codec),
}

fn parse_rate(text: &str) -> Result<f32, &'static str> {
    let rate = text
        .parse()
        .ok()
        .filter(|rate| (1.0..=1000.0).contains(rate));
    rate.ok_or("expected a number from 1 to 1000")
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
    let yaw = input::finite(yaw)?;
    let pitch = input::finite(pitch)?;
    Ok(Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians()))
}

impl Arguments {
    fn look(&self, character: &Subject) -> Result<Look> {
        let facing = framing::facing(character);
        let viewpoint = match (self.view, self.angle) {
            (Some(side), _) => Viewpoint::Orthographic(facing * side.direction()),
            (None, Some(angle)) => Viewpoint::Perspective(facing * angle * Vec3::Z),
            (None, None) => Viewpoint::Usual,
        };
        let weights = self
            .weights
            .as_ref()
            .map(|name| character.model.skeleton().find(name));
        ensure!(
            self.drawing.crowd.is_none() || self.face == Face::default(),
            "a crowd only plays clips, so it takes neither --expression nor --look-at"
        );
        Ok(Look {
            drawing: self.drawing,
            viewpoint,
            skeleton: self.skeleton,
            weights: weights.transpose()?,
            wireframe: self.wireframe,
            transparent: self.transparent,
            grid: self.grid,
            follow: self.follow || self.sheet,
            hidden: Vec::new(),
            face: self.face.clone(),
        })
    }

    fn medium(&self) -> Result<Medium> {
        let extension = self
            .output
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let medium = match extension.to_str() {
            Some("png") if self.sheet => Medium::Sheet,
            Some("png") if self.sequence => Medium::Sequence,
            Some("png") => Medium::Still,
            Some("gif") => Medium::Gif,
            Some("mp4") => Medium::Video(Codec::Mp4),
            Some("webm") => Medium::Video(Codec::WebM),
            _ => bail!(
                "cannot write {}: the name must end in .png or .gif, or in .mp4 or .webm",
                self.output.display()
            ),
        };
        ensure!(
            !self.sheet || medium == Medium::Sheet,
            "a sheet is one picture: its name must end in .png"
        );
        ensure!(
            !self.sequence || medium == Medium::Sequence,
            "a sequence is of PNGs: its name must end in .png"
        );
        let is_filmed = self.range.is_some() || self.fps.is_some() || self.label;
        ensure!(
            !(is_filmed && matches!(medium, Medium::Still | Medium::Sheet)),
            "--range, --fps and --label are for a GIF, a video or a --sequence"
        );
        if self.time.is_some() && medium != Medium::Still {
            output::report(
                "warning",
                "--time is only for a PNG; --range chooses the seconds that are filmed",
            );
        }
        Ok(medium)
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let medium = arguments.medium()?;
    let path = &arguments.output;
    let mut character = arguments.input.load()?;
    if path.exists() || medium == Medium::Sequence {
        character
            .files
            .extend(arguments.input.borrowing.named_files());
    }
    host::check_destination(path, &character.files)?;
    let named = arguments
        .clip
        .as_deref()
        .map(|wanted| character.clip_index(wanted));
    let take = Take {
        clip: named.transpose()?,
        look: arguments.look(&character)?,
        size: arguments.size.unwrap_or(match medium {
            Medium::Still | Medium::Sequence => PNG_SIZE,
            Medium::Sheet => sheet::CELL_SIZE,
            Medium::Gif => GIF_SIZE,
            Medium::Video(_) => VIDEO_SIZE,
        }),
        seconds: arguments.range.clone(),
        frames_per_second: arguments.fps,
        label: arguments.label,
    };
    let image = match medium {
        Medium::Still => still(&character, &take, arguments.time)?,
        Medium::Sheet => sheet::draw(&character, take.clip, &take.look, take.size)?,
        Medium::Sequence => {
            return sequence::write(&character, &take, path, &Progress::in_terminal());
        }
        Medium::Gif => return write_gif(&character, &take, path, &Progress::in_terminal()),
        Medium::Video(codec) => {
            return video::write(&character, &take, codec, path, &Progress::in_terminal());
        }
    };
    write_png(&image, &character.files, path)
}

fn still(character: &Subject, take: &Take, time: Option<f32>) -> Result<image::RgbaImage> {
    let model = &character.model;
    let clip = take.clip.or(time.and(character.default_clip_index()));
    let time = time.unwrap_or(0.0);
    let pose = posed(model, clip.map(|index| &model.clips()[index]), time);
    let parts = model.parts();
    let model_pose = ModelPose::new(&pose);
    if !parts.is_empty() && !parts.iter().any(|part| model_pose.is_visible(part.node)) {
        output::report("warning", "the file hides every mesh in this pose");
    }
    let mut shot = Shot::new(character, take.clip, &take.look, take.size)?;
    shot.frame(framing::pose_bounds(model, &pose));
    shot.studio.time = time;
    shot.take(pose, time)
}
