//! Moving an animator through time: transitions, events and root motion.

use super::events::Record;
use super::graph::{Blend, Exit, ParameterKind, Test};
use super::root_motion::Stride;
use super::step::{ROUNDING, Step};
use super::voices::{Voice, Voices};
use super::{Animator, EventKind, RootMotion};
use crate::pose::with_scratch;

/// The most pieces that one step is cut into. After that it runs to its end without transitions.
const MOST_PIECES: usize = 1000;
/// The most seconds of playback in one step.
const LONGEST_STEP: f64 = 1e9;

impl Animator {
    /// Plays on for `dt` seconds, and gives the root motion on the way. Afterwards
    /// [`events`](Self::events) has what happened. A `dt` that is negative or not finite counts as 0.
    ///
    /// The step is cut at each exit time and each fade's end, so that the outcome does not depend
    /// on the frame rate. A layer takes at most one transition at one instant.
    pub fn advance(&mut self, dt: f32) -> RootMotion {
        self.events.clear();
        if self.inertia.is_some() {
            // Makes this thread's spare poses now, so that the first transition need not.
            with_scratch(&self.graph.0.skeleton, |_| ());
        }
        for layer in 0..self.layers.len() {
            if !self.layers[layer].announced {
                self.announce(layer, 0.0);
            }
        }
        let pace = f64::from(self.speed.abs());
        let total = if dt > 0.0 && dt.is_finite() {
            (f64::from(dt) * pace).min(LONGEST_STEP)
        } else {
            0.0
        };
        let (mut remaining, mut travel) = (total, Stride::default());
        let mut until_change = self.take_transitions(0.0);
        for piece in 1.. {
            if piece >= MOST_PIECES {
                until_change = f64::INFINITY;
            }
            let seconds = until_change.min(remaining);
            let first_event = self.events.len();
            travel = travel.then(self.play_on(seconds));
            let clock_time = |elapsed: f64| {
                if pace > 0.0 {
                    (elapsed / pace) as f32
                } else {
                    0.0
                }
            };
            self.order_events(first_event, |share| {
                clock_time(total - remaining + seconds * f64::from(share))
            });
            remaining -= seconds;
            if seconds == until_change {
                until_change = self.take_transitions(clock_time(total - remaining));
            }
            if remaining <= 0.0 {
                break;
            }
        }
        travel.into()
    }

    /// Sorts the events from `first` on, whose times are still shares of their piece of the step.
    fn order_events(&mut self, first: usize, time_at: impl Fn(f32) -> f32) {
        let events = &mut self.events[first..];
        if events.is_empty() {
            return;
        }
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        events
            .iter_mut()
            .for_each(|event| event.time = time_at(event.time));
    }

    fn announce(&mut self, layer: usize, time: f32) {
        let voices = &mut self.layers[layer];
        voices.announced = true;
        let weight = voices.weight * voices.weights(0.0)[voices.all().len() - 1];
        self.events.push(Record {
            kind: EventKind::StateChanged,
            layer: layer as u16,
            index: voices.current().state,
            weight,
            time,
        });
    }

    /// The transitions out of a layer's state whose conditions hold, each with the seconds until
    /// its exit time.
    #[inline]
    fn open_exits(&self, layer: usize) -> impl Iterator<Item = (usize, f64)> {
        let (graph, voices) = (&*self.graph.0, &self.layers[layer]);
        let voice = voices.current();
        let state = &graph.states[voice.state as usize];
        let wait = move |exit: &Exit| match f64::from(exit.after) - voices.played {
            ..=ROUNDING => 0.0,
            lengths => match state.clock(state.shares(&self.parameters)).length {
                0.0 => 0.0,
                length => {
                    lengths * length
                        / (state.loops(&self.parameters) * f64::from(state.speed.abs()))
                }
            },
        };
        let free = voice.interruptible || voice.fade_left == 0.0;
        let exits = graph.exits[voice.state as usize].iter().enumerate();
        exits
            .filter(move |(_, exit)| free && exit.conditions_hold(&self.parameters))
            .map(move |(index, exit)| (index, wait(exit)))
    }

    /// The seconds until the next fade ends or exit time comes; always above 0.
    fn until_change(&self) -> f64 {
        let of_layer = |layer: usize| {
            let exits = self
                .open_exits(layer)
                .map(|(_, wait)| wait)
                .filter(|&wait| wait > 0.0);
            exits.fold(self.layers[layer].until_fade_ends().into(), f64::min)
        };
        (0..self.layers.len())
            .map(of_layer)
            .fold(f64::INFINITY, f64::min)
    }

    /// Gives the seconds [until the next change](Self::until_change).
    fn take_transitions(&mut self, time: f32) -> f64 {
        /// Marks a trigger that was used at this instant, which later layers must still see.
        const USED: f32 = -1.0;
        let (mut any_taken, mut until_change) = (false, f64::INFINITY);
        for layer in 0..self.layers.len() {
            if self.open_exits(layer).next().is_none() {
                until_change = until_change.min(self.layers[layer].until_fade_ends().into());
                continue;
            }
            until_change = 0.0;
            let Some((index, _)) = self.open_exits(layer).find(|&(_, wait)| wait == 0.0) else {
                continue;
            };
            let exit = &self.graph.0.exits[self.layers[layer].current().state as usize][index];
            for &(trigger, _) in exit
                .conditions
                .iter()
                .filter(|(_, test)| *test == Test::Triggered)
            {
                self.parameters[trigger] = USED;
            }
            self.enter(layer, exit.to, exit.blend);
            self.announce(layer, time);
            any_taken = true;
        }
        if any_taken {
            let triggers = self.parameters.iter_mut().zip(&self.graph.0.parameters);
            for (value, _) in triggers.filter(|(_, (_, kind, _))| *kind == ParameterKind::Trigger) {
                *value = value.max(0.0);
            }
        }
        if until_change > 0.0 {
            until_change
        } else {
            self.until_change()
        }
    }

    /// Starts a state on a layer.
    pub(super) fn enter(&mut self, layer: usize, state: u32, blend: Blend) {
        let voice = Voice::new(
            state,
            &self.graph.0.states[state as usize],
            self.speed < 0.0,
            blend,
        );
        if blend.inertial && blend.seconds > 0.0 {
            return self.inertialize_change(blend.seconds, |animator| {
                animator.layers[layer].start(voice, true)
            });
        }
        let is_cut = blend.seconds == 0.0;
        self.layers[layer].start(voice, is_cut);
        // A cut of the whole pose leaves nothing of the old one.
        if let Some(inertia) = self
            .inertia
            .as_mut()
            .filter(|_| is_cut && self.graph.0.layers[layer].mask.is_none())
        {
            inertia.elapsed = inertia.seconds;
        }
    }

    /// Plays every layer on for a time in which no state changes.
    fn play_on(&mut self, seconds: f64) -> Stride {
        let travel = if self.graph.0.has_root_motion {
            self.travel(seconds)
        } else {
            Stride::default()
        };
        let Self {
            graph,
            layers,
            parameters,
            events,
            inertia,
            speed,
        } = self;
        for (layer, voices) in (0..).zip(layers) {
            for index in 0..voices.all().len() {
                let voice = &voices.all()[index];
                let step = Step::new(
                    &graph.0,
                    voice,
                    parameters,
                    seconds * f64::from(speed.signum()),
                );
                step.report(voice, |kind, name, share, time| {
                    let weight =
                        voices.weight * voices.weights((seconds * time) as f32)[index] * share;
                    events.push(Record {
                        kind,
                        layer,
                        index: name,
                        weight,
                        time: time as f32,
                    });
                });
                step.finish(&mut voices.all_mut()[index]);
                if index + 1 == voices.all().len() {
                    voices.played += step.lengths.abs() * step.state.loops(parameters);
                }
            }
            voices.fade(seconds as f32);
        }
        if let Some(inertia) = inertia {
            inertia.elapsed = (inertia.elapsed + seconds as f32).min(inertia.seconds);
        }
        travel
    }

    /// The root motion of the next `seconds` of playback, which may be an instant backwards.
    pub(super) fn travel(&self, seconds: f64) -> Stride {
        let graph = &*self.graph.0;
        let mut travel = Stride::default();
        for (layer, voices) in graph
            .layers
            .iter()
            .zip(&self.layers)
            .filter(|(layer, _)| layer.root_share > 0.0)
        {
            let reach = f64::from(voices.weight * layer.root_share);
            let (mut own, mut covered) = (Stride::default(), 0.0);
            for (voice, weight) in voices
                .all()
                .iter()
                .zip(mean_weights(voices, seconds as f32))
            {
                let moving = if voice.held && seconds < 0.0 {
                    0.0
                } else {
                    seconds
                };
                let step = Step::new(
                    graph,
                    voice,
                    &self.parameters,
                    moving * f64::from(self.speed.signum()),
                );
                own = own.plus(step.travel(voice), weight);
                covered += if step.state.members.is_empty() {
                    0.0
                } else {
                    weight
                };
            }
            travel = travel.plus(travel, -reach * covered).plus(own, reach);
        }
        match self.inertia.as_ref().filter(|inertia| inertia.is_active()) {
            Some(inertia) => travel.plus(inertia.drift(seconds as f32), 1.0),
            None => travel,
        }
    }
}

/// Each voice's mean weight over the next `seconds`, by Simpson's rule, which is exact for one fade.
fn mean_weights(voices: &Voices, seconds: f32) -> impl Iterator<Item = f64> {
    let [start, middle, end] = [0.0, 0.5, 1.0].map(|share| voices.weights(share * seconds));
    (0..start.len())
        .map(move |voice| f64::from(start[voice] + 4.0 * middle[voice] + end[voice]) / 6.0)
}
