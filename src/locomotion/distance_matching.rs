//! Choosing a clip that starts, stops or turns, and timing it by the distance or the angle that is left.

use glam::Vec3;

use super::drive::Playing;
use super::gaits::Gaits;
use super::maneuver::{Kind, Maneuver};
use super::steering::SteeringOptions;
use super::walker::Walker;
use crate::math::easing::wrapped;
use crate::math::level::heading_of;

/// In seconds.
const MANEUVER_FADE: f32 = 0.18;

impl Walker {
    /// Starts, times and ends the clips that start, stop and turn. It has `gone` so far in these `seconds`.
    pub(super) fn perform(
        &mut self,
        gaits: &Gaits,
        options: &SteeringOptions,
        seconds: f32,
        gone: f32,
    ) {
        let Some((own, mut playing)) = gaits.maneuver(&self.drive) else {
            self.drive.maneuver = self.choose_maneuver(gaits, options);
            return;
        };
        let steering = &self.steering;
        playing.gone += gone;
        let (left, is_wanted) = match own.kind {
            Kind::Start => (
                own.total() - playing.gone,
                goes_along(own, steering.wanted_velocity, steering.heading.value),
            ),
            Kind::Stop => (
                steering.way_to_stop(options).length(),
                steering.wanted_velocity == Vec3::ZERO,
            ),
            Kind::Turn => {
                let left = steering.turn_left() * own.turn.signum() * playing.scale;
                (
                    left,
                    steering.wanted_velocity == Vec3::ZERO
                        && (left + own.progress_at(playing.time) - own.total()).abs() < 0.6,
                )
            }
        };
        let matched = own.time_at(own.total() - left);
        playing.time = matched
            .clamp(playing.time + 0.7 * seconds, playing.time + 2.0 * seconds)
            .min(own.duration);
        let is_over = playing.time > own.duration - MANEUVER_FADE
            || (own.kind == Kind::Start
                && own.speed_at(playing.time) > 0.9 * own.speed_at(own.duration)
                && own
                    .landings
                    .first()
                    .is_some_and(|first| first.0 < playing.time));
        if !playing.is_ending && (is_over || !is_wanted) {
            playing.is_ending = true;
            if playing.weight > 0.5 {
                self.resume(
                    gaits,
                    options,
                    own.phase_at(playing.time).unwrap_or(self.drive.phase),
                );
            }
        }
        playing.weight = (playing.weight
            + seconds
                / if playing.is_ending {
                    -MANEUVER_FADE
                } else {
                    MANEUVER_FADE
                })
        .min(1.0);
        self.drive.maneuver = Some(playing).filter(|playing| playing.weight > 0.0);
    }

    fn choose_maneuver(&self, gaits: &Gaits, options: &SteeringOptions) -> Option<Playing> {
        let steering = &self.steering;
        let (wanted, velocity, is_standing) = (
            steering.wanted_velocity,
            steering.velocity.value,
            self.drive.vigour < 0.1 && self.feet.iter().all(|foot| foot.flight.is_none()),
        );
        let ratio = |a: f32, b: f32| (a / b).max(b / a) - 1.0;
        let candidate = |(index, own): (usize, &Maneuver)| {
            let (misfit, time, scale) = match own.kind {
                Kind::Start if is_standing && goes_along(own, wanted, steering.heading.value) => {
                    // It skips what the clip does before it moves, since the character does not wait.
                    (
                        ratio(wanted.length(), own.speed_at(own.duration)),
                        (own.time_at(0.03 * gaits.body.leg_length) - 0.15).max(0.0),
                        1.0,
                    )
                }
                Kind::Stop
                    if wanted == Vec3::ZERO
                        && goes_along(own, velocity, steering.heading.value)
                        && velocity.length() > 0.5 * gaits.slowest().speed =>
                {
                    let time = own.time_at(own.total() - steering.way_to_stop(options).length());
                    let out_of_step = own.phase_at(time).map_or(0.0, |phase| {
                        ((phase - self.drive.phase + 1.5).fract() - 0.5).abs()
                    });
                    (
                        ratio(velocity.length(), own.speed_at(time)) + 2.0 * out_of_step,
                        time,
                        1.0,
                    )
                }
                Kind::Turn
                    if is_standing
                        && wanted == Vec3::ZERO
                        && steering.turn_left() * own.turn > 0.0 =>
                {
                    (
                        ratio(steering.turn_left(), own.turn),
                        0.0,
                        own.turn / steering.turn_left(),
                    )
                }
                _ => return None,
            };
            (misfit < 0.6).then_some((
                misfit,
                Playing {
                    set: gaits.key,
                    index,
                    time,
                    scale,
                    weight: 1e-3,
                    ..Playing::default()
                },
            ))
        };
        let best = gaits
            .maneuvers
            .iter()
            .enumerate()
            .filter_map(candidate)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, playing)| playing)
    }
}

/// Whether a character with this heading that goes at `velocity` goes the maneuver's way.
fn goes_along(maneuver: &Maneuver, velocity: Vec3, heading: f32) -> bool {
    velocity != Vec3::ZERO
        && wrapped(heading_of(velocity) - heading - heading_of(maneuver.travel)).abs() < 0.5
}
