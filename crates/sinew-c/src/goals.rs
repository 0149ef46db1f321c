//! What a character looks at, reaches for, lands on and meets.

use std::ffi::c_char;

use sinew::character::{LimbTarget, PairedAction};

use crate::arguments::{finite, optional_text, required, text};
use crate::math::{SinewTransform, SinewVec3, SinewVec4, optional};
use crate::set::SinewCharacter;
use crate::status::{Failure, SinewStatus, guard};

/// Has it look at a point in the world until it is given another, or null. The head turns if its rig has `look_at`, and an
/// avatar's eyes always do.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_look_at(
    character: SinewCharacter,
    target: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| {
        let target = optional(target, "target")?;
        character.change(|own| own.look_at(target))
    })
}

/// Puts the end of one of its rig's `limbs` on a point in the world, by a weight from 0 to 1, until it is given another or a
/// weight of 0. With a null `rotation`, a hand turns with its forearm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_reach(
    character: SinewCharacter,
    limb: *const c_char,
    position: SinewVec3,
    rotation: Option<&SinewVec4>,
    weight: f32,
) -> SinewStatus {
    guard(|| {
        let (limb, weight) = (unsafe { text(limb, "limb") }?, finite(weight, "weight")?);
        let mut target = LimbTarget::from(position.checked("position")?);
        target.rotation = rotation
            .map(|rotation| rotation.rotation("rotation"))
            .transpose()?;
        character.try_change(|own| own.reach(limb, target, weight))
    })
}

/// Stretches the root motion of whatever plays with this window, so that the character stands at `target` and faces its +z as the
/// window closes. With a `limb`, it is that limb's end that is there. It holds until it is given a null `target`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_warp_target(
    character: SinewCharacter,
    window: *const c_char,
    limb: *const c_char,
    target: Option<&SinewTransform>,
) -> SinewStatus {
    guard(|| {
        let (window, limb) = unsafe { (text(window, "window")?, optional_text(limb, "limb")?) };
        let target = target.map(|target| target.checked("target")).transpose()?;
        character.try_change(|own| match limb.zip(target) {
            Some((limb, target)) => own.set_limb_warp_target(window, limb, target),
            None => own.set_warp_target(window, target),
        })
    })
}

/// What two characters play together. Start from `sinew_default_paired_action()`, and give it the names.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewPairedAction {
    /// Each one's declared action. The second is timed to last as long as the first.
    pub actions: [*const c_char; 2],
    /// The first action's window in which they touch.
    pub window: *const c_char,
    /// What of each touches: a limb, which reaches for the other, or a socket, which does not.
    pub touching: [*const c_char; 2],
    /// How far the second faces to the left of the first. The default is pi, which is face to face.
    pub turn: f32,
    /// The share of the way to their marks that the first goes. The default is a half.
    pub approach: f32,
}

/// Face to face and halfway, with null names.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_default_paired_action() -> SinewPairedAction {
    let (PairedAction { turn, approach, .. }, null) =
        (PairedAction::new([""; 2], "", [""; 2]), std::ptr::null());
    SinewPairedAction {
        actions: [null; 2],
        window: null,
        touching: [null; 2],
        turn,
        approach,
    }
}

/// Plays an action on each of two characters of one set, in step, and lines them up whatever their sizes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_pair(
    first: SinewCharacter,
    second: SinewCharacter,
    action: Option<&SinewPairedAction>,
) -> SinewStatus {
    guard(|| {
        let action = required(action, "action")?;
        let both = |[first, second]: [*const c_char; 2], name| unsafe {
            Ok::<_, Failure>([text(first, name)?, text(second, name)?])
        };
        let mut paired = PairedAction::new(
            both(action.actions, "action.actions")?,
            unsafe { text(action.window, "action.window") }?,
            both(action.touching, "action.touching")?,
        );
        (paired.turn, paired.approach) = (
            finite(action.turn, "action.turn")?,
            finite(action.approach, "action.approach")?,
        );
        [first, second]
            .into_iter()
            .try_for_each(|character| character.read(|_| Ok(())))?;
        first.set.change(|set| {
            let two = set
                .characters
                .get_both_mut([first.id.into(), second.id.into()])
                .filter(|_| first.set == second.set);
            let [own, other] = two.ok_or_else(|| {
                Failure::argument("`first` and `second` must be two characters of one set")
            })?;
            Ok(own.pair(other, paired)?)
        })
    })
}

/// Holds an avatar's expression at a weight from 0 to 1, on top of what its clips give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_character_set_expression(
    character: SinewCharacter,
    name: *const c_char,
    weight: f32,
) -> SinewStatus {
    guard(|| {
        let (name, weight) = (unsafe { text(name, "name") }?, finite(weight, "weight")?);
        character.try_change(|own| own.set_expression(name, weight))
    })
}
