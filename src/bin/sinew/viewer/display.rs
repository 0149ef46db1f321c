//! A window's view, while its graphics device opens, and through losing that device.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use anyhow::{Result, ensure};
use web_time::Instant;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::Window;

use super::screen::Screen;
use super::view::View;
use crate::stage::scene::GpuSkinning;

/// A device that is lost this often within this time is given up.
const MOST_LOSSES: usize = 3;
const LOSSES_COUNT_FOR: Duration = Duration::from_secs(30);

pub struct Display {
    context: egui::Context,
    skinning: GpuSkinning,
    waker: Waker,
    opening: Option<Pin<Box<dyn Future<Output = Result<Screen>>>>>,
    pub view: Option<View>,
    losses: Vec<Instant>,
}

struct EventLoopWaker(EventLoopProxy<()>);

impl Wake for EventLoopWaker {
    fn wake(self: Arc<Self>) {
        let _ = self.0.send_event(());
    }
}

impl Display {
    pub fn new(context: &egui::Context, skinning: GpuSkinning, proxy: EventLoopProxy<()>) -> Self {
        Self {
            context: context.clone(),
            skinning,
            waker: Arc::new(EventLoopWaker(proxy)).into(),
            opening: None,
            view: None,
            losses: Vec::new(),
        }
    }

    pub fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.view.is_none() && self.opening.is_none() {
            #[cfg(target_family = "wasm")]
            let attributes = super::page::window_attributes();
            #[cfg(not(target_family = "wasm"))]
            let attributes = Window::default_attributes()
                .with_inner_size(winit::dpi::LogicalSize::new(1280, 720));
            self.start_opening(
                event_loop
                    .create_window(attributes.with_title("Sinew"))?
                    .into(),
            );
        }
        self.update()
    }

    fn start_opening(&mut self, window: Arc<Window>) {
        self.opening = Some(Box::pin(Screen::new(window)));
    }

    /// Gives up a device that is lost, and takes a new one that is ready.
    pub fn update(&mut self) -> Result<()> {
        if let Some(view) = self.view.take_if(|view| view.has_lost_its_device()) {
            self.losses.retain(|loss| loss.elapsed() < LOSSES_COUNT_FOR);
            self.losses.push(Instant::now());
            ensure!(
                self.losses.len() < MOST_LOSSES,
                "the graphics device keeps being lost"
            );
            self.start_opening(view.into_window());
        }
        if let Some(opening) = &mut self.opening
            && let Poll::Ready(screen) =
                opening.as_mut().poll(&mut Context::from_waker(&self.waker))
        {
            self.opening = None;
            self.view = Some(View::new(screen?, &self.context, self.skinning));
        }
        Ok(())
    }
}
