//! What happened in a set's last step.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::PoisonError;

use sinew::animator::{EventKind, EventValue};

use crate::arguments::{first, required};
use crate::set::{SinewCharacter, SinewSet};
use crate::status::{SinewStatus, guard, unknown};

/// What an event tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum SinewEventKind {
    /// Playback crossed a clip's or a graph's event, or a steered character's foot landed: "leftFoot" or "rightFoot".
    Custom,
    /// A state that plays once reached its end.
    Finished,
    /// A layer entered a state.
    StateChanged,
    /// A window opened.
    WindowOpened,
    /// One follows each opening, however its state or action is left.
    WindowClosed,
    /// One of the next two follows it.
    ActionStarted,
    /// It played to its end, and has blended out.
    ActionCompleted,
    /// It was cancelled, or replaced.
    ActionInterrupted,
}

/// Its texts last until the set is freed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewEvent {
    pub character: SinewCharacter,
    pub kind: SinewEventKind,
    /// Of the event or the window, or else of the state or the action.
    pub name: *const c_char,
    /// The state or the action that sent it, and the layer of that.
    pub state: *const c_char,
    pub layer: *const c_char,
    /// What it carries: a text or null, and a number or 0.
    pub text: *const c_char,
    pub number: f32,
    /// How much of the pose its source gave at that moment.
    pub weight: f32,
    /// The seconds into the step at which it happened.
    pub time: f32,
}

// SAFETY: its texts never change.
unsafe impl Send for SinewEvent {}
unsafe impl Sync for SinewEvent {}

/// Gives the events of the last step, by character and then in their order. They last until the next call of this on the set.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_set_events(
    set: SinewSet,
    events: Option<&mut MaybeUninit<*const SinewEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SinewStatus {
    guard(|| {
        let count = required(count, "count")?.write(0);
        let events = required(events, "events")?.write(std::ptr::null());
        set.change(|own| {
            let names = own.names.get_mut().unwrap_or_else(PoisonError::into_inner);
            own.events.clear();
            for (id, character) in own.characters.iter() {
                for event in character.animator().events() {
                    own.events.push(SinewEvent {
                        character: set.character(id),
                        kind: kind(event.kind),
                        name: names.get(event.name),
                        state: names.get(event.state),
                        layer: names.get(event.layer),
                        text: names.get_or_null(event.value.and_then(EventValue::text)),
                        number: event.value.and_then(EventValue::number).unwrap_or(0.0),
                        weight: event.weight,
                        time: event.time,
                    });
                }
            }
            (*events, *count) = (first(&own.events), own.events.len());
            Ok(())
        })
    })
}

fn kind(kind: EventKind) -> SinewEventKind {
    match kind {
        EventKind::Custom => SinewEventKind::Custom,
        EventKind::Finished => SinewEventKind::Finished,
        EventKind::StateChanged => SinewEventKind::StateChanged,
        EventKind::WindowOpened => SinewEventKind::WindowOpened,
        EventKind::WindowClosed => SinewEventKind::WindowClosed,
        EventKind::ActionStarted => SinewEventKind::ActionStarted,
        EventKind::ActionCompleted => SinewEventKind::ActionCompleted,
        EventKind::ActionInterrupted => SinewEventKind::ActionInterrupted,
        other => unknown(other),
    }
}
