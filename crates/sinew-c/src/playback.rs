//! A character's parameters, states and actions.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::Animator;
use sinew::animator::{LayerMut, LayerRef};

use crate::arguments::{duration, finite, optional_text, required, text};
use crate::set::SinewCharacter;
use crate::status::{Result, SinewStatus, guard};

/// One layer's playback. Its texts last until the set is freed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewLayer {
    /// During a transition, it is the one being entered.
    pub state: *const c_char,
    /// The seconds into the state.
    pub time: f32,
    /// The state's length, at a speed of 1.
    pub duration: f32,
    /// Whether the state plays once, and has reached its end.
    pub is_finished: bool,
    /// How much of the layer shows, from 0 to 1.
    pub weight: f32,
    /// Null if none plays.
    pub action: *const c_char,
    /// The seconds into the action.
    pub action_time: f32,
}

fn find<'a>(
    animator: &'a Animator,
    layer: Option<&str>,
) -> std::result::Result<LayerRef<'a>, sinew::Error> {
    layer.map_or(Ok(animator.first_layer()), |name| animator.layer(name))
}

unsafe fn change_layer(
    character: SinewCharacter,
    layer: *const c_char,
    change: impl FnOnce(&mut LayerMut<'_>) -> std::result::Result<(), sinew::Error>,
) -> Result {
    let layer = unsafe { optional_text(layer, "layer") }?;
    character.try_change(|own| {
        let animator = own.animator_mut();
        change(&mut match layer {
            Some(name) => animator.layer_mut(name)?,
            None => animator.first_layer_mut(),
        })
    })
}

/// Sets a float parameter, or the target of one that is damped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_float(
    character: SinewCharacter,
    parameter: *const c_char,
    value: f32,
) -> SinewStatus {
    guard(|| {
        let (parameter, value) = (
            unsafe { text(parameter, "parameter") }?,
            finite(value, "value")?,
        );
        character.try_change(|own| own.animator_mut().set_float(parameter, value))
    })
}

/// Sets an int parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_int(
    character: SinewCharacter,
    parameter: *const c_char,
    value: i32,
) -> SinewStatus {
    guard(|| {
        let parameter = unsafe { text(parameter, "parameter") }?;
        character.try_change(|own| own.animator_mut().set_int(parameter, value))
    })
}

/// Sets a bool parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_bool(
    character: SinewCharacter,
    parameter: *const c_char,
    value: bool,
) -> SinewStatus {
    guard(|| {
        let parameter = unsafe { text(parameter, "parameter") }?;
        character.try_change(|own| own.animator_mut().set_bool(parameter, value))
    })
}

/// Sets a trigger, which stays set until a transition uses it or it expires. False clears it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_trigger(
    character: SinewCharacter,
    parameter: *const c_char,
    value: bool,
) -> SinewStatus {
    guard(|| {
        let parameter = unsafe { text(parameter, "parameter") }?;
        let set = if value {
            Animator::trigger
        } else {
            Animator::reset_trigger
        };
        character.try_change(|own| set(own.animator_mut(), parameter))
    })
}

/// Gives the value of the clips' curves of a name, blended as the pose is, or that of a parameter of any type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_get_value(
    character: SinewCharacter,
    name: *const c_char,
    value: Option<&mut MaybeUninit<f32>>,
) -> SinewStatus {
    guard(|| {
        character.get(value, "value", |own| {
            Ok(own.animator().curve(unsafe { text(name, "name") }?)?)
        })
    })
}

/// Cuts to the start of a state. Here and below, a null `layer` is the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_play(
    character: SinewCharacter,
    layer: *const c_char,
    state: *const c_char,
) -> SinewStatus {
    guard(|| unsafe {
        let state = text(state, "state")?;
        change_layer(character, layer, |layer| layer.play(state))
    })
}

/// Fades to a state, unless that is playing already and has not finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_cross_fade(
    character: SinewCharacter,
    layer: *const c_char,
    state: *const c_char,
    seconds: f32,
) -> SinewStatus {
    guard(|| unsafe {
        let (state, seconds) = (text(state, "state")?, duration(seconds, "seconds")?);
        change_layer(character, layer, |layer| layer.cross_fade(state, seconds))
    })
}

/// Jumps to so many seconds into the layer's state, without root motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_seek(
    character: SinewCharacter,
    layer: *const c_char,
    seconds: f32,
) -> SinewStatus {
    guard(|| unsafe {
        let seconds = finite(seconds, "seconds")?;
        change_layer(character, layer, |layer| {
            layer.seek(seconds);
            Ok(())
        })
    })
}

/// Sets how much of a layer shows, which is held between 0 and 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_layer_weight(
    character: SinewCharacter,
    layer: *const c_char,
    weight: f32,
) -> SinewStatus {
    guard(|| unsafe {
        let weight = finite(weight, "weight")?;
        change_layer(character, layer, |layer| {
            layer.set_weight(weight);
            Ok(())
        })
    })
}

/// Scales all of its playback, fades included. Below 0, states play backwards.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_speed(character: SinewCharacter, speed: f32) -> SinewStatus {
    guard(|| {
        let speed = finite(speed, "speed")?;
        character.change(|own| own.animator_mut().set_speed(speed))
    })
}

/// Plays an action that its graph declares, on that action's layer and with its blends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_perform(
    character: SinewCharacter,
    action: *const c_char,
) -> SinewStatus {
    guard(|| {
        let action = unsafe { text(action, "action") }?;
        character.try_change(|own| own.animator_mut().perform(action))
    })
}

/// Interrupts the layer's action, if there is one, and fades it out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_cancel_action(
    character: SinewCharacter,
    layer: *const c_char,
    seconds: f32,
) -> SinewStatus {
    guard(|| unsafe {
        let seconds = duration(seconds, "seconds")?;
        change_layer(character, layer, |layer| {
            layer.cancel_action(seconds);
            Ok(())
        })
    })
}

/// Gives what a layer is playing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_get_layer(
    character: SinewCharacter,
    layer: *const c_char,
    playback: Option<&mut MaybeUninit<SinewLayer>>,
) -> SinewStatus {
    guard(|| {
        let (layer, playback) = (
            unsafe { optional_text(layer, "layer") }?,
            required(playback, "playback")?,
        );
        character.set.read(|set| {
            let (layer, mut names) = (find(character.within(set)?.animator(), layer)?, set.names());
            playback.write(SinewLayer {
                state: names.get(layer.state()),
                time: layer.time(),
                duration: layer.duration(),
                is_finished: layer.is_finished(),
                weight: layer.weight(),
                action: names.get_or_null(layer.action()),
                action_time: layer.action_time().unwrap_or(0.0),
            });
            Ok(())
        })
    })
}

/// Gives whether a window is open in the layer's action or, without one, in its state. One that the last step passed over whole
/// counts, so that no frame rate misses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_get_window(
    character: SinewCharacter,
    layer: *const c_char,
    window: *const c_char,
    is_open: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| {
        let (layer, window) = unsafe { (optional_text(layer, "layer")?, text(window, "window")?) };
        character.get(is_open, "is_open", |own| {
            let animator = own.animator();
            Ok(find(animator, layer)?.is_open(animator.graph().event_id(window)?))
        })
    })
}
