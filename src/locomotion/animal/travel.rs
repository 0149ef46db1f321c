//! One piece of an animal's step: its gait and its bend.

use glam::Vec3;

use super::gaits::AnimalGaits;
use super::steering::steer;
use crate::locomotion::gait::{CYCLES, within};
use crate::locomotion::steering::{SteeringOptions, Wish};
use crate::locomotion::stepper::Landings;
use crate::locomotion::walker::Walker;
use crate::math::level::direction_of;

/// The seconds that a change of gait takes.
const CHANGING: f32 = 0.3;
/// In radians, the most that its trunk bends.
const WIDEST_BEND: f32 = 0.55;
/// Below this share of its gait's speed, its steps get shorter but no slower.
const CRAWLING: f32 = 0.2;

impl Walker {
    pub(in crate::locomotion) fn play_animal(
        &mut self,
        gaits: &AnimalGaits,
        options: &SteeringOptions,
        wish: &Wish,
        seconds: f32,
    ) -> Landings {
        steer(&mut self.steering, gaits, options, wish, seconds);
        let (velocity, turning, leg) = (
            self.steering.velocity.value,
            self.steering.heading.rate,
            gaits.body.leg_length,
        );
        let forwards = velocity.dot(direction_of(gaits.body.front + self.steering.heading.value));
        let climb = self.terrain.slope.dot(velocity);
        // Turning on the spot takes steps too.
        let pace = Vec3::new(forwards, climb, 0.5 * turning * gaits.spine.length).length();
        let bend = turning * gaits.spine.length / pace.max(1.5 * leg);
        self.hip_turn.approach(
            seconds,
            (bend * options.lean).clamp(-WIDEST_BEND, WIDEST_BEND),
            9.0,
        );

        let drive = &mut self.drive;
        let best = gaits.best(
            if forwards < -1e-3 * leg { -pace } else { pace },
            drive.choices[1],
        );
        drive.changed = (drive.changed + seconds / CHANGING).min(1.0);
        if drive.vigour < 0.01 {
            (drive.choices, drive.changed) = ([best; 2], 1.0);
        } else if best != drive.choices[1] && drive.changed == 1.0 {
            (drive.choices, drive.changed) = ([drive.choices[1], best], 0.0);
        }
        let weighted = gaits.weighted(drive);
        let mean = |of: fn(&super::Stride) -> f32| {
            weighted
                .iter()
                .map(|&(own, weight)| of(own) * weight)
                .sum::<f32>()
        };
        let frequency = mean(|own| own.frequency);
        // A blend with the idle shortens its stride.
        let haste = pace / (frequency * mean(|own| own.speed.abs() / own.frequency));
        let rate = haste.max(CRAWLING).sqrt().max(haste);
        drive.vigour = haste / rate;
        drive.idle_time = within(
            drive.idle_time + seconds,
            gaits.idle_duration.max(f32::MIN_POSITIVE),
        );

        let (before, step, mut landings) = (
            drive.phase,
            (frequency * rate * seconds).min(1.0),
            [None; 2],
        );
        if drive.vigour > 0.0 {
            drive.cycle = (drive.cycle + usize::from(before + step >= 1.0)) % CYCLES;
            drive.phase = (before + step).fract();
            for &(phase, side) in weighted[usize::from(drive.changed > 0.5)]
                .0
                .landings
                .iter()
                .filter(|_| drive.vigour > 0.1)
            {
                let ahead = 1.0 - (before - phase).rem_euclid(1.0);
                landings[side] = (ahead <= step).then(|| ahead / step).or(landings[side]);
            }
        }
        landings
    }
}
