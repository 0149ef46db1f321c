//! Checking a choice among motions, and making a state of each.

use std::sync::Arc;

use super::blend_tree::{Role, SPACE_SETTINGS, STATE_SETTINGS, compile_state};
use super::settings::check_settings;
use crate::animator::describe::description::Description;
use crate::animator::describe::motion::{Chooser, Motion, Source};
use crate::animator::graph::Repeat;
use crate::animator::graph::choice::Choice;
use crate::animator::graph::parameter::{Kind, find_parameter};
use crate::animator::graph::state::State;
use crate::error::{Error, require};
use crate::snapshot::Fingerprint;

const MOST_VARIANTS: usize = 256;

/// One state for each of a choice's motions, or just one if `motion` is no choice.
pub(super) fn compile_variants(
    description: &Description,
    name: &str,
    motion: &Motion,
    role: Role,
) -> Result<Vec<State>, Error> {
    let Source::Choice { motions, chooser } = &motion.source else {
        return Ok(vec![compile_state(description, name, motion, role)?]);
    };
    let place = &role.place(name);
    let located = |error: Error| motion.origin.locate(error);
    check_settings(
        place,
        motion,
        "a choice",
        &[&SPACE_SETTINGS, &STATE_SETTINGS],
    )
    .map_err(located)?;
    let (choice, fingerprint) =
        compile_chooser(description, place, chooser, motions.len()).map_err(located)?;
    let compile_all = |repeat: Option<Repeat>| {
        let variant = |inner: &Motion| {
            let merged = with_outer_settings(place, inner, motion, repeat)
                .map_err(|error| inner.origin.locate(error))?;
            compile_state(description, name, &merged, role)
        };
        motions.iter().map(variant).collect::<Result<Vec<_>, _>>()
    };
    let mut states = compile_all(motion.repeat)?;
    // A fidget that plays once, among idles that loop, must not end the round.
    let mut repeats = states
        .iter()
        .filter(|state| !state.is_empty())
        .map(|state| state.repeat);
    if repeats
        .next()
        .is_some_and(|first| repeats.any(|repeat| repeat != first))
    {
        states = compile_all(Some(Repeat::Loop))?;
    }
    require!(
        states
            .iter()
            .all(|state| state.content == states[0].content)
            || matches!(role, Role::State(_)),
        place,
        "only some of its clips are additive"
    );
    let choice = Arc::new(choice);
    for (variant, state) in (0..).zip(&mut states) {
        state.choice = Some(choice.clone());
        state.variant = variant;
        state.fingerprint = { fingerprint }
            .whole(state.fingerprint)
            .number(variant)
            .finish();
    }
    Ok(states)
}

fn compile_chooser(
    description: &Description,
    place: &str,
    chooser: &Chooser,
    count: usize,
) -> Result<(Choice, Fingerprint), Error> {
    require!(
        (1..=MOST_VARIANTS).contains(&count),
        place,
        "a choice must have 1 to {MOST_VARIANTS} motions"
    );
    let mut fingerprint = Fingerprint::new();
    let choice = match chooser {
        Chooser::Parameter(name) => {
            fingerprint.text(name);
            let index = find_parameter(&description.parameters, name, &[Kind::Int, Kind::Bool])?;
            Choice::Parameter {
                index,
                count: count as u16,
            }
        }
        Chooser::Chances(chances) => {
            fingerprint.numbers(chances);
            let sums = Vec::from_iter(chances.iter().scan(0.0, |sum, &chance| {
                *sum += f64::from(chance);
                Some(*sum)
            }));
            let total = sums[count - 1];
            require!(
                chances.iter().all(|&chance| chance >= 0.0) && total.is_normal(),
                place,
                "the chances must be finite, not negative, and not all 0"
            );
            Choice::Chance(sums.iter().map(|sum| sum / total).collect())
        }
    };
    Ok((choice, fingerprint))
}

fn with_outer_settings(
    place: &str,
    inner: &Motion,
    outer: &Motion,
    repeat: Option<Repeat>,
) -> Result<Motion, Error> {
    require!(
        !matches!(inner.source, Source::Choice { .. } | Source::Machine(_)),
        place,
        "a choice holds only clips and blend spaces"
    );
    require!(
        inner.repeat.is_none(),
        place,
        "`repeat` belongs on the choice, and not on one of its motions"
    );
    let own = inner.clone();
    if matches!(inner.source, Source::Nothing) {
        return Ok(own);
    }
    Ok(Motion {
        speed: inner.speed * outer.speed,
        speed_parameter: own.speed_parameter.or(outer.speed_parameter.clone()),
        time_parameter: own.time_parameter.or(outer.time_parameter.clone()),
        root_motion: own.root_motion.or(outer.root_motion.clone()),
        feet: if own.feet.is_empty() {
            outer.feet.clone()
        } else {
            own.feet
        },
        repeat,
        ..own
    })
}
