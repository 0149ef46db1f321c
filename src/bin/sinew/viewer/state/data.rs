//! The state itself, and the choice of what plays.

use std::sync::Arc;

use sinew::avatar::Avatar;
use sinew::documents::{GraphFile, TextureRole};
use sinew::glam::{Vec2, Vec3};
use sinew::import::printable;
use sinew::inspect::Finding;
use sinew::mesh::SkinningMethod;
use sinew::{Bounds, Clip, Model, Pose};

use crate::sources::{ClipKey, GraphText};
use crate::stage::crowd::Formation;
use crate::stage::framing;
use crate::viewer::comparison::Comparison;
use crate::viewer::document::Document;
use crate::viewer::drafts::Drafts;
use crate::viewer::driving::Driving;
use crate::viewer::files::Files;
use crate::viewer::graph::{GraphPlayer, Picking};
use crate::viewer::job::Job;
use crate::viewer::lighting::Lighting;
use crate::viewer::mapping::Mapping;
use crate::viewer::mixing::Mix;
use crate::viewer::motion::Motion;
use crate::viewer::orbit::Orbit;
use crate::viewer::playhead::Playhead;
use crate::viewer::posing;
use crate::viewer::purpose::Purpose;
use crate::viewer::revision::Revision;
use crate::viewer::rigging::Rigging;
use crate::viewer::saving::{Leaving, OpenFile, SaveDialog, Saved};
use crate::viewer::work::{History, Work};

/// The pose that edits are made over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    Animated,
    Rest,
    Bind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TravelMode {
    AsMade,
    InPlace,
    /// Each loop starts where the last one ended.
    Travelling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub part: usize,
    pub index: usize,
}

#[derive(Default)]
pub struct Show {
    pub bones: bool,
    pub names: bool,
    pub axes: bool,
    pub weights: bool,
    pub wireframe: bool,
    pub normals: bool,
    pub bounds: bool,
    pub trail: bool,
    pub floor: bool,
    pub findings: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Skinning {
    pub four_influences: bool,
    pub dual_quaternion: bool,
}

#[derive(PartialEq)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

/// Running means, in seconds.
#[derive(Default)]
pub struct FrameTimes {
    /// From one frame to the next, while playing.
    pub interval: f32,
    /// Spent by this thread on a frame.
    pub work: f32,
}

impl FrameTimes {
    pub fn note_work(&mut self, seconds: f32) {
        self.work += 0.2 * (seconds - self.work);
    }
}

pub struct State {
    pub document: Document,
    pub files: Files,
    pub notice: Option<Notice>,
    pub work: Work,
    pub history: History<Work>,
    pub saved: Saved,
    pub file: Option<OpenFile>,
    /// A version of it, or another graph file, that would replace unsaved work.
    pub conflict: Option<GraphText>,
    pub drafts: Option<Drafts>,
    /// Long edits to clips, and the check of those.
    pub revising: Option<Job<Revision>>,
    pub checking: Option<Job<Vec<Finding>>>,
    /// It plays once it has been made.
    pub(super) awaited_clip: Option<ClipKey>,
    /// What the next image is for.
    pub texture_slot: Option<(String, TextureRole)>,
    pub save_dialog: Option<SaveDialog>,
    /// What waits for unsaved work to be dealt with.
    pub leaving: Option<Leaving>,
    /// What a file is wanted for, where the system has no dialog to ask in.
    pub browsing: Option<Purpose>,

    /// The document's model, as `skinning` has changed it.
    pub model: Model,
    /// The same for ghosts, which is not renewed when only clips change.
    pub meshes: Arc<Model>,
    /// Changes whenever `model` must be uploaded again.
    pub model_revision: u64,
    pub skinning: Skinning,
    /// The nodes whose meshes are hidden.
    pub hidden: Vec<usize>,
    pub show: Show,

    /// Without one, the graph plays if there is any.
    pub clip: Option<usize>,
    /// It plays the last graph that built.
    pub graph: Option<GraphPlayer>,
    /// What was last built or tried, and why that failed.
    pub(super) tried_graph: Option<GraphFile>,
    pub graph_fault: Option<sinew::Error>,
    pub picking: Picking,
    pub rigging: Rigging,
    pub lighting: Lighting,
    pub driving: Option<Driving>,
    pub motion: Motion,
    pub playhead: Playhead,
    pub mix: Mix,
    pub comparison: Comparison,
    pub mapping: Mapping,
    pub base: Base,
    pub root_motion: TravelMode,
    pub avatar: Avatar,
    /// Whether the eyes follow the camera.
    pub meets_gaze: bool,
    pub springs_on: bool,
    /// What all of the above come to.
    pub pose: Pose,
    /// All the seconds played, by which toon textures have moved.
    pub clock: f32,
    /// Seconds played that the springs have yet to follow.
    pub(super) pending_spring_seconds: f32,

    pub joint: Option<usize>,
    pub vertex: Option<Vertex>,
    /// Among the current clip's [`cues`](Self::cues).
    pub cue: Option<usize>,
    pub crowd: Option<Formation>,

    /// Around the character over the whole clip.
    pub bounds: Bounds,
    /// The longest side of the character at rest.
    pub size: f32,
    pub orbit: Orbit,
    pub follow: bool,
    /// In points.
    pub viewport_size: Vec2,
    /// Framing waits until the viewport's shape is known.
    pub(super) wants_framing: bool,

    pub frame_times: FrameTimes,
    pub wants_graph_tab: bool,
    pub wants_cue_name: bool,
    pub wants_png: bool,
    pub quitting: bool,
}

impl State {
    /// Other threads wake `context` when they have something to show.
    pub fn new(document: Document, context: &egui::Context) -> Self {
        let model = document.character.model.clone();
        let mut state = Self {
            files: Files::new(&document, context),
            notice: None,
            work: Work::default(),
            history: History::default(),
            saved: Saved::default(),
            file: None,
            conflict: None,
            drafts: None,
            revising: None,
            checking: None,
            awaited_clip: None,
            texture_slot: None,
            save_dialog: None,
            leaving: None,
            browsing: None,
            meshes: Arc::new(model.clone()),
            model_revision: 0,
            skinning: Skinning::default(),
            hidden: Vec::new(),
            show: Show {
                floor: true,
                findings: true,
                ..Show::default()
            },
            clip: None,
            graph: None,
            tried_graph: None,
            graph_fault: None,
            picking: Picking::default(),
            rigging: Rigging::default(),
            lighting: Lighting::default(),
            driving: None,
            motion: Motion::default(),
            playhead: Playhead::default(),
            mix: Mix::default(),
            comparison: Comparison::default(),
            mapping: Mapping::default(),
            base: Base::Animated,
            root_motion: TravelMode::AsMade,
            avatar: document.character.import.avatar(),
            meets_gaze: false,
            springs_on: true,
            pose: Pose::new(model.skeleton()),
            clock: 0.0,
            pending_spring_seconds: 0.0,
            joint: None,
            vertex: None,
            cue: None,
            crowd: None,
            bounds: Bounds::EMPTY,
            size: 1.0,
            orbit: Orbit::framing(Bounds::EMPTY, Vec3::Z, 1.0),
            follow: true,
            viewport_size: Vec2::ONE,
            wants_framing: true,
            frame_times: FrameTimes::default(),
            wants_graph_tab: false,
            wants_cue_name: false,
            wants_png: false,
            quitting: false,
            model,
            document,
        };
        state.adopt_document();
        state.introduce();
        // The command line can give these clips again.
        state.saved.opened = state.export_contents();
        state.saved.contents = state.contents();
        state
    }

    pub fn title(&self) -> String {
        let state = self.player().map(|player| player.animator().state());
        let clip = state
            .or(self.driver().map(|_| "driving"))
            .or(self.current_clip().map(Clip::name))
            .unwrap_or("rest pose");
        let paused = if self.playhead.playing {
            ""
        } else {
            " (paused)"
        };
        let unsaved = if self.unsaved_work().is_empty() {
            ""
        } else {
            "*"
        };
        printable(format!(
            "{}{unsaved}: {clip}{paused} - Sinew",
            self.document.stem()
        ))
    }

    pub fn report(&mut self, error: &anyhow::Error) {
        self.notify(&format!("{error:#}"), true);
    }

    pub fn notify(&mut self, text: &str, is_error: bool) {
        let notice = Some(Notice {
            text: printable(text),
            is_error,
        });
        if self.notice != notice {
            self.notice = notice;
            self.files.wake();
        }
    }

    pub fn current_clip(&self) -> Option<&Clip> {
        Some(&self.model.clips()[self.clip?])
    }

    /// The length of the timeline.
    pub fn duration(&self) -> f32 {
        self.current_clip()
            .map_or(0.0, |clip| self.mix.duration(&self.model, clip))
    }

    pub fn play_clip(&mut self, clip: Option<usize>) {
        self.clip = clip;
        self.base = Base::Animated;
        self.cue = None;
        self.follow_clip_to_its_source();
        self.playhead.time = 0.0;
        (self.playhead.range, self.playhead.view) = (None, None);
        self.playhead.laps = 0.0;
        self.measure();
        self.frame();
        if let Some(count) = self.crowd.as_ref().map(|crowd| crowd.count) {
            self.set_crowd_size(count);
        }
    }

    pub fn step_clip(&mut self, step: isize) {
        let count = self.model.clips().len() as isize;
        if count > 0 {
            let next = self
                .clip
                .map_or(0, |clip| (clip as isize + step).rem_euclid(count));
            self.play_clip(Some(next as usize));
        }
    }

    /// Pauses a frame later or earlier.
    pub fn step_frame(&mut self, forwards: bool) {
        let duration = self.duration();
        let frame = self.motion.frames.per_second.recip();
        self.playhead.playing = false;
        if let Some(driver) = self.driver_mut() {
            return driver.step_frame(forwards);
        }
        match self.player_mut() {
            Some(player) if forwards => player.advance(frame),
            Some(player) => player.scrub(player.time - f64::from(frame)),
            None => self.playhead.step_frames(
                if forwards { 1.0 } else { -1.0 },
                &self.motion.frames,
                duration,
            ),
        }
    }

    pub fn set_base(&mut self, base: Base) {
        self.base = base;
        self.measure();
        self.frame();
    }

    pub(super) fn measure(&mut self) {
        let clip = self.current_clip().cloned();
        self.motion = self.clip.map_or_else(Motion::default, |clip| {
            Motion::measure(&self.document, clip, self.size)
        });
        self.bounds = match self.base {
            Base::Animated => framing::clip_bounds(&self.model, clip.as_ref()),
            Base::Rest => framing::clip_bounds(&self.model, None),
            Base::Bind => framing::pose_bounds(&self.model, &posing::bind_pose(&self.model)),
        };
        self.avatar.springs_mut().reset();
    }

    /// For a clip that has changed. A trim may start it elsewhere on the floor, and a camera that follows goes there too.
    pub(super) fn measure_again(&mut self) {
        let start = |state: &Self| {
            let travel = state.motion.travel.filter(|_| state.base == Base::Animated);
            (
                travel.map_or(state.bounds.center(), |travel| travel.start),
                travel.is_some(),
            )
        };
        let (before, travelled) = start(self);
        self.measure();
        let (after, travels) = start(self);
        let shift = (after - before).with_y(0.0);
        // The box around a clip in place changes a little with every edit.
        let has_moved = travelled || travels || shift.length() > 0.25 * self.size;
        if self.follow && has_moved && shift.is_finite() {
            self.orbit.target += shift;
        }
    }

    pub fn set_skinning(&mut self, skinning: Skinning) {
        self.skinning = skinning;
        self.model = self.document.character.model.clone();
        self.model_revision += 1;
        if skinning != Skinning::default() {
            self.change_skinning(skinning);
        }
        self.meshes = Arc::new(self.model.clone());
    }

    fn change_skinning(&mut self, skinning: Skinning) {
        let changed = self.model.with_edited_meshes(|_, mesh| {
            if skinning.four_influences {
                mesh.influences.truncate(1);
            }
            if skinning.dual_quaternion {
                mesh.skinning = SkinningMethod::DualQuaternion;
            }
        });
        match changed {
            Ok(model) => self.model = model,
            Err(error) => self.report(&error.into()),
        }
    }

    pub fn show_crowd(&mut self, crowd: Option<Formation>) {
        // A crowd plays the clips that were uploaded, which may be unbaked or outdated by edits.
        let needs_baking = self.avatar.has_gaze()
            || self.avatar.expressions().next().is_some()
            || self.avatar.constraints().nodes().len() > 0;
        self.model_revision += u64::from(
            self.crowd.is_none() && crowd.is_some() && (needs_baking || self.history.has_steps()),
        );
        self.crowd = crowd;
        self.frame();
    }

    /// A crowd that plays the current clip, or the one character for a `count` of 1.
    pub fn set_crowd_size(&mut self, count: u32) {
        let crowd = (count > 1).then(|| Formation::new(&self.model, count, self.clip));
        self.show_crowd(crowd.and_then(Result::ok));
    }
}
