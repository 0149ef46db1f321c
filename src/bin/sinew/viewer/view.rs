//! The window's content, and what the mouse and keys do to it.

use std::time::Instant;

use anyhow::Result;
use sinew::glam::Vec2;
use sinew::{Bounds, Clip, Pose};
use winit::dpi::LogicalSize;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use super::orbit::Orbit;
use super::screen::Screen;
use crate::character::Character;
use crate::crowd::Formation;
use crate::scene::{Drawing, Scene};
use crate::{output, staging};

pub const CONTROLS: &str = "drag: orbit   right-drag: pan   wheel: zoom   F: frame   \
Space: pause   N, P: next, previous clip   Esc: quit";

pub struct View {
    scene: Scene,
    formation: Option<Formation>,
    name: String,
    pose: Pose,
    clip: Option<usize>,
    time: f32,
    paused: bool,
    last_frame: Instant,
    bounds: Bounds,
    orbit: Orbit,
    pointer: Vec2,
    held: Option<MouseButton>,
    screen: Screen,
}

impl View {
    pub fn open(
        event_loop: &ActiveEventLoop,
        character: &Character,
        name: &str,
        clip: Option<usize>,
        drawing: Drawing,
    ) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Sinew")
            .with_inner_size(LogicalSize::new(1280, 720));
        let screen = Screen::new(event_loop.create_window(attributes)?)?;
        let model = &character.model;
        let formation = drawing
            .crowd
            .map(|count| Formation::new(model, count, clip))
            .transpose()?;
        let mut scene = Scene::new(screen.gpu.clone(), screen.format(), model, drawing.skinning)?;
        formation
            .iter()
            .try_for_each(|formation| scene.show_crowd(formation))?;
        let mut view = Self {
            scene,
            formation,
            name: name.to_owned(),
            pose: Pose::new(model.skeleton()),
            clip: clip.or(character.default_clip_index()),
            time: 0.0,
            paused: false,
            last_frame: Instant::now(),
            bounds: Bounds::EMPTY,
            orbit: Orbit::framing(Bounds::EMPTY, staging::first_view(character), 1.0),
            pointer: Vec2::ZERO,
            held: None,
            screen,
        };
        view.step_clip(0);
        Ok(view)
    }

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                self.press(event_loop, &event.logical_key)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.held = state.is_pressed().then_some(button)
            }
            WindowEvent::CursorMoved { position, .. } => {
                let pointer = Vec2::new(position.x as f32, position.y as f32);
                let drag =
                    (pointer - std::mem::replace(&mut self.pointer, pointer)) / self.size().y;
                match self.held {
                    Some(MouseButton::Left) => self.orbit.turn(drag),
                    Some(_) => self.orbit.pan(drag),
                    None => return Ok(()),
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.orbit.zoom(1.12_f32.powf(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
            })),
            _ => {}
        }
        self.screen.window.request_redraw();
        Ok(())
    }

    fn press(&mut self, event_loop: &ActiveEventLoop, key: &Key) {
        match key.as_ref() {
            Key::Named(NamedKey::Escape) => event_loop.exit(),
            Key::Named(NamedKey::Space) => {
                (self.paused, self.last_frame) = (!self.paused, Instant::now())
            }
            Key::Character("n" | "N") => self.step_clip(1),
            Key::Character("p" | "P") => self.step_clip(-1),
            Key::Character("f" | "F") => self.frame(),
            _ => {}
        }
        self.show_title();
    }

    fn current_clip(&self) -> Option<&Clip> {
        Some(&self.scene.model.model().clips()[self.clip?])
    }

    fn step_clip(&mut self, step: isize) {
        let count = self.scene.model.model().clips().len() as isize;
        self.clip = self
            .clip
            .map(|clip| (clip as isize + step).rem_euclid(count) as usize);
        self.time = 0.0;
        self.bounds = staging::clip_bounds(self.scene.model.model(), self.current_clip());
        self.frame();
        self.show_title();
    }

    fn frame(&mut self) {
        let size = self.size();
        self.orbit = Orbit::framing(
            self.formation
                .as_ref()
                .map_or(self.bounds, Formation::front),
            self.orbit.direction(),
            size.x / size.y,
        );
    }

    fn show_title(&self) {
        let clip = self.current_clip().map_or("rest pose", Clip::name);
        let paused = if self.paused { " (paused)" } else { "" };
        self.screen.window.set_title(&output::printable(&format!(
            "{}: {clip}{paused} - Sinew",
            self.name
        )));
    }

    fn size(&self) -> Vec2 {
        let size = self.screen.window.inner_size();
        Vec2::new(size.width as f32, size.height as f32).max(Vec2::ONE)
    }

    fn draw(&mut self) -> Result<()> {
        let Some(frame) = self.screen.next_frame()? else {
            return Ok(());
        };
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        if let Some(clip) = self.current_clip().cloned() {
            if !self.paused && clip.duration() > 0.0 {
                self.time = (self.time + elapsed.as_secs_f32()) % clip.duration();
                self.scene
                    .crowd
                    .iter_mut()
                    .for_each(|crowd| crowd.advance(elapsed.as_secs_f32()));
                self.screen.window.request_redraw();
            }
            clip.sample(self.time, &mut self.pose);
        }
        let size = self.size();
        let camera = self.orbit.camera(size.x / size.y);
        let mut studio = staging::studio(&camera, staging::ground_under(self.bounds));
        studio.shadow_bounds = self.formation.as_ref().map(Formation::shadow_bounds);
        self.scene.draw(
            &frame.texture.create_view(&Default::default()),
            (&self.pose).into(),
            &camera,
            studio,
        )?;
        self.screen.present(frame);
        Ok(())
    }
}
