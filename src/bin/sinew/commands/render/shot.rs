//! Pictures of a character from one point of view.

use anyhow::Result;
use egui::ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};
use image::RgbaImage;
use sinew::avatar::Avatar;
use sinew::glam::{Quat, Vec3};
use sinew::gpu::{Camera, Instance, Studio};
use sinew::{Bounds, Clip, ModelPose, Pose, Transform};

use crate::inputs::face::Face;
use crate::inputs::subject::Subject;
use crate::stage::crowd::{Formation, with_baked_clips};
use crate::stage::device::Gpu;
use crate::stage::framing;
use crate::stage::overlay::{Floor, Overlay, sketch};
use crate::stage::scene::{Drawing, IMAGE_FORMAT, Scene};
use crate::stage::travel::Travel;

/// How a character is pictured.
#[derive(Clone, Default)]
pub struct Look {
    pub drawing: Drawing,
    pub viewpoint: Viewpoint,
    pub skeleton: bool,
    pub weights: Option<usize>,
    pub wireframe: bool,
    pub transparent: bool,
    pub grid: bool,
    /// Whether the camera goes along with a clip that travels.
    pub follow: bool,
    /// The nodes whose meshes are left out.
    pub hidden: Vec<usize>,
    pub face: Face,
}

#[derive(Clone, Copy, Default)]
pub enum Viewpoint {
    #[default]
    Usual,
    /// From the side that this points to.
    Perspective(Vec3),
    Orthographic(Vec3),
    Fixed(Camera),
}

/// A scene, with its camera and lights.
pub struct Shot<'a> {
    character: &'a Subject,
    look: &'a Look,
    avatar: Avatar,
    formation: Option<Formation>,
    camera: Camera,
    facing: Quat,
    floor: Floor,
    followed: Option<Travel>,
    size: [u32; 2],
    pub scene: Scene,
    pub studio: Studio,
}

impl<'a> Shot<'a> {
    /// A crowd plays the `named` clip, if there is one.
    pub fn new(
        character: &'a Subject,
        named: Option<usize>,
        look: &'a Look,
        size: [u32; 2],
    ) -> Result<Self> {
        let formation = look
            .drawing
            .crowd
            .map(|count| Formation::new(&character.model, count, named))
            .transpose()?;
        let avatar = character.import.avatar();
        let mut scene = Scene::new(
            Gpu::headless()?,
            IMAGE_FORMAT,
            &if formation.is_some() {
                with_baked_clips(&character.model, &avatar)?
            } else {
                character.model.clone()
            },
            look.drawing.skinning,
        )?;
        formation
            .iter()
            .try_for_each(|formation| scene.show_crowd(formation))?;
        let camera = Camera::looking_at(Vec3::Z, Vec3::ZERO, 1.0);
        let rest = framing::clip_bounds(&character.model, None);
        Ok(Self {
            character,
            look,
            avatar,
            formation,
            camera,
            facing: framing::facing(character),
            floor: Floor {
                rest,
                forward: framing::forward(character),
            },
            followed: None,
            size,
            scene,
            studio: Studio::default(),
        })
    }

    /// Has the whole clip in view, or follows it.
    pub fn frame_clip(&mut self, clip: Option<&Clip>) {
        let model = &self.character.model;
        let travelling = clip.filter(|_| self.look.follow && self.formation.is_none());
        self.followed =
            travelling.and_then(|clip| Travel::of(model, clip, framing::size_of(self.floor.rest)));
        self.frame(framing::followed_bounds(model, clip, self.followed));
    }

    /// Sets up the camera and the lights for `bounds`, or for the front of the crowd.
    pub fn frame(&mut self, bounds: Bounds) {
        let aspect = self.size[0] as f32 / self.size[1] as f32;
        let subject = self
            .formation
            .as_ref()
            .map_or(framing::with_floor(bounds), Formation::front);
        let framing = |from| Camera::framing(subject, from, aspect);
        self.camera = match (self.look.viewpoint, &self.formation) {
            (Viewpoint::Usual, Some(formation)) => formation.camera(aspect),
            (Viewpoint::Usual, None) => framing(framing::first_view(self.facing)),
            (Viewpoint::Perspective(from), _) => framing(from),
            (Viewpoint::Orthographic(from), _) => {
                let camera = framing(from);
                framing::orthographic(camera, camera.position.distance(subject.center()), aspect)
            }
            (Viewpoint::Fixed(camera), _) => camera,
        };
        self.studio = framing::studio(&self.camera);
        if self.look.transparent {
            self.studio.backdrop = None;
        }
    }

    /// A gradient would spend a GIF's 256 colours and still show bands, and would chequer a sheet.
    pub fn flatten_backdrop(&mut self) {
        self.studio.backdrop = self.studio.backdrop.map(|[middle, _]| [middle; 2]);
    }

    /// The next picture does not follow on from the last.
    pub fn cut(&mut self) {
        self.avatar.springs_mut().reset();
    }

    /// Takes a freshly sampled pose. The springs, or a crowd, are first played on by `seconds`.
    pub fn take(&mut self, mut pose: Pose, seconds: f32) -> Result<RgbaImage> {
        let look = self.look;
        let model = &self.character.model;
        look.face.set(&self.avatar, &mut pose)?;
        self.avatar.update(&mut pose, Transform::IDENTITY, seconds);
        let pose = &pose;
        self.scene
            .crowd
            .iter_mut()
            .for_each(|crowd| crowd.advance(seconds));
        let mut overlay = Overlay {
            weights: look.weights,
            wireframe: look.wireframe,
            pixels_per_point: self.size[1] as f32 / 700.0,
            ..Default::default()
        };
        let mut camera = self.camera;
        let reached = self
            .followed
            .map_or(Vec3::ZERO, |travel| travel.reached(pose));
        camera.position += reached;
        if look.grid {
            self.floor.grid(
                &mut overlay.sketch,
                framing::pose_bounds(model, pose).center(),
            );
            self.floor.arrow(&mut overlay.sketch);
        }
        if look.skeleton || model.parts().is_empty() {
            overlay.sketch.skeleton(
                model,
                &ModelPose::new(pose),
                &sketch::joints(model),
                look.weights,
            );
        }
        self.scene.overlay = Some(overlay);
        let character = Instance::new(pose).hiding(&look.hidden);
        let mut image = self
            .scene
            .photograph(self.size, character, &camera, self.studio)?;
        straighten_alpha(&mut image);
        Ok(image)
    }
}

/// Blending leaves colours multiplied by alpha, which image files do not expect.
fn straighten_alpha(image: &mut RgbaImage) {
    for pixel in image
        .pixels_mut()
        .filter(|pixel| (1..255).contains(&pixel[3]))
    {
        let alpha = f32::from(pixel[3]) / 255.0;
        for channel in &mut pixel.0[..3] {
            *channel = gamma_u8_from_linear_f32(linear_f32_from_gamma_u8(*channel) / alpha);
        }
    }
}
