//! The browser's file dialog, and files that are dropped on the page.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wasm_bindgen::prelude::*;
use winit::window::Window;

use super::Answer;
use crate::viewer::purpose::Purpose;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = showFileDialog)]
    fn show_file_dialog();
}

#[derive(Default)]
struct Inbox {
    context: Option<egui::Context>,
    /// What the dialog was last shown for.
    asked: Option<Purpose>,
    files: VecDeque<(Vec<PathBuf>, Purpose)>,
}

thread_local! {
    static INBOX: RefCell<Inbox> = RefCell::default();
}

/// The page calls this with the files that came together, when it has read them all.
#[wasm_bindgen(js_name = takeFiles)]
pub fn take_files(paths: Vec<String>, were_chosen: bool) {
    let paths = Vec::from_iter(paths.into_iter().map(PathBuf::from));
    INBOX.with_borrow_mut(|inbox| {
        let purpose = inbox.asked.take().filter(|_| were_chosen);
        inbox
            .files
            .push_back((paths, purpose.unwrap_or(Purpose::Dropped)));
        inbox
            .context
            .iter()
            .for_each(egui::Context::request_repaint);
    });
}

pub struct Chooser;

impl Chooser {
    pub fn new(context: &egui::Context) -> Self {
        INBOX.with_borrow_mut(|inbox| inbox.context = Some(context.clone()));
        Self
    }

    pub fn set_parent(&mut self, _: &Arc<Window>) {}

    /// Any file may be chosen, since a character's buffers and images must come with it.
    pub fn choose(&mut self, purpose: Purpose) {
        INBOX.with_borrow_mut(|inbox| inbox.asked = Some(purpose));
        show_file_dialog();
    }

    /// The browser decides where a download goes.
    pub fn choose_destination(&mut self, _: &Path) {}

    pub fn is_asking(&self) -> bool {
        INBOX.with_borrow(|inbox| !inbox.files.is_empty())
    }

    pub fn take_answer(&mut self) -> Option<(Answer, Purpose)> {
        let (paths, purpose) = INBOX.with_borrow_mut(|inbox| inbox.files.pop_front())?;
        Some((Answer::Files(paths), purpose))
    }
}
