//! A character, and a recording of it that can be scrubbed.

use std::collections::VecDeque;
use std::rc::Rc;

use sinew::animator::trace::ChangeTrace;
use sinew::animator::{EventKind, EventValue};
use sinew::glam::Vec3;
use sinew::rigging::GroundHit;
use sinew::{Animator, Character, Error, Ray, Transform};

use super::loaded_graph::LoadedGraph;

pub const RECORDED_SECONDS: f64 = 30.0;
/// How long the change of pose takes when the graph changes.
const RELOAD_SECONDS: f32 = 0.2;
/// Bounds the log of a graph that changes state all the time.
const MOST_ENTRIES: usize = 10_000;

struct Frame {
    time: f64,
    graph: Rc<LoadedGraph>,
    saved: Vec<u8>,
    /// The base layer's.
    state: String,
}

pub struct Entry {
    /// That of the first frame that shows it.
    pub time: f64,
    /// When within that frame's step it happened.
    pub exact_time: f64,
    pub layer: String,
    pub what: LogEntry,
}

pub enum LogEntry {
    Change(ChangeTrace),
    Event {
        kind: EventKind,
        name: String,
        value: Option<EventValue>,
        weight: f32,
    },
    Reload,
}

pub struct GraphPlayer {
    /// The graph of the moment that is shown. In the past it may be an earlier one than `latest`.
    pub shown: Rc<LoadedGraph>,
    pub character: Character,
    /// In seconds of playback since it began.
    pub time: f64,
    pub latest: Rc<LoadedGraph>,
    /// What gaits are steered with.
    pub velocity: Vec3,
    /// A limb, and its target from where the character stands.
    pub goal: Option<(String, Vec3)>,
    /// Never empty.
    frames: VecDeque<Frame>,
    log: VecDeque<Entry>,
}

impl GraphPlayer {
    pub fn new(graph: Rc<LoadedGraph>) -> Self {
        let mut player = Self {
            character: Character::new(&graph.definition, Transform::IDENTITY),
            time: 0.0,
            shown: graph.clone(),
            latest: graph,
            velocity: Vec3::ZERO,
            goal: None,
            frames: VecDeque::new(),
            log: VecDeque::new(),
        };
        player.step(0.0);
        player
    }

    pub fn animator(&self) -> &Animator {
        self.character.animator()
    }

    pub fn restart(&mut self) {
        *self = Self::new(self.latest.clone());
    }

    /// The times of the first and the last frame.
    pub fn recorded(&self) -> [f64; 2] {
        [self.frames.front(), self.frames.back()].map(|frame| frame.map_or(0.0, |frame| frame.time))
    }

    pub fn is_live(&self) -> bool {
        self.time >= self.recorded()[1]
    }

    /// When each state of the base layer began.
    pub fn base_states(&self) -> Vec<(f64, &str)> {
        let mut states: Vec<_> = self
            .frames
            .iter()
            .map(|frame| (frame.time, frame.state.as_str()))
            .collect();
        states.dedup_by_key(|(_, state)| *state);
        states
    }

    /// All that is recorded, oldest first.
    pub fn log(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.log.iter()
    }

    /// What has led to the moment that is shown, newest first.
    pub fn past(&self) -> impl Iterator<Item = &Entry> {
        self.log
            .iter()
            .rev()
            .skip_while(|entry| entry.time > self.time)
    }

    /// Plays what is recorded, and past its end the graph.
    pub fn advance(&mut self, seconds: f32) {
        if self.is_live() {
            self.step(seconds);
        } else {
            self.scrub(self.time + f64::from(seconds));
        }
    }

    pub fn scrub(&mut self, time: f64) {
        let [first, last] = self.recorded();
        self.time = time.clamp(first, last);
        let frame = &self.frames[self.frames.partition_point(|frame| frame.time <= self.time) - 1];
        let mut character = Character::new(&frame.graph.definition, Transform::IDENTITY);
        if character.restore(&frame.saved).is_ok() {
            self.character = character;
            self.shown = frame.graph.clone();
        }
    }

    /// Calls the animator, as a game would. What was recorded after the moment that is shown is dropped.
    pub fn steer(
        &mut self,
        call: impl FnOnce(&mut Animator) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.frames.retain(|frame| frame.time <= self.time);
        self.log.retain(|entry| entry.time <= self.time);
        if !Rc::ptr_eq(&self.shown, &self.latest) {
            self.character
                .redefine(&self.latest.definition, RELOAD_SECONDS)?;
            self.shown = self.latest.clone();
            self.log
                .pop_back_if(|entry| matches!(entry.what, LogEntry::Reload));
            self.log.push_back(Entry {
                time: self.time,
                exact_time: self.time,
                layer: String::new(),
                what: LogEntry::Reload,
            });
        }
        self.character.animator_mut().reserve_trace();
        let outcome = call(self.character.animator_mut());
        self.step(0.0);
        outcome
    }

    /// The graph takes over at the end of the recording, whichever moment is shown.
    pub fn switch_to(&mut self, graph: &Rc<LoadedGraph>) -> Result<(), Error> {
        let shown = self.time;
        self.scrub(f64::INFINITY);
        self.latest = graph.clone();
        self.steer(|_| Ok(()))?;
        self.scrub(shown);
        Ok(())
    }

    fn step(&mut self, seconds: f32) {
        self.character.steer(self.velocity, None);
        for limb in self.shown.definition.limbs() {
            let goal = self.goal.as_ref().filter(|(own, _)| own == limb);
            let target =
                (self.character.placement()).transform_point(goal.map_or(Vec3::ZERO, |own| own.1));
            _ = self
                .character
                .reach(limb, target, f32::from(goal.is_some()));
        }
        let floor = self.character.placement().translation.y;
        self.character.update(seconds, |ray: Ray| {
            Some(GroundHit::new(ray.origin.with_y(floor), Vec3::Y))
        });
        let start = self.time;
        self.time += f64::from(seconds);
        self.log_events(start);
        let mut saved = Vec::new();
        self.character.save(&mut saved);
        self.frames.pop_back_if(|frame| frame.time == self.time);
        self.frames.push_back(Frame {
            time: self.time,
            graph: self.shown.clone(),
            saved,
            state: self.animator().state().to_owned(),
        });
        let oldest = self.time - RECORDED_SECONDS;
        self.frames
            .drain(..self.frames.partition_point(|frame| frame.time < oldest));
        let expired = self.log.partition_point(|entry| entry.time < oldest);
        self.log
            .drain(..expired.max(self.log.len().saturating_sub(MOST_ENTRIES)));
    }

    fn log_events(&mut self, step_start: f64) {
        if self.animator().events().len() == 0 {
            return;
        }
        let mut trace = self.animator().trace();
        let mut entries = Vec::new();
        // From the end, where each change of state finds its reason.
        for event in self
            .animator()
            .events()
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            let layer = trace
                .layers
                .iter_mut()
                .find(|layer| layer.name == event.layer);
            let change = layer
                .filter(|_| event.kind == EventKind::StateChanged)
                .and_then(|layer| layer.changes.pop());
            let what = change.map_or_else(
                || LogEntry::Event {
                    kind: event.kind,
                    name: event.name.to_owned(),
                    value: event.value.cloned(),
                    weight: event.weight,
                },
                LogEntry::Change,
            );
            entries.push(Entry {
                time: self.time,
                exact_time: step_start + f64::from(event.time),
                layer: event.layer.to_owned(),
                what,
            });
        }
        self.log.extend(entries.into_iter().rev());
    }
}
