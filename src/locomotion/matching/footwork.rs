//! A matched character's steps. The take says when a foot lifts and how it swings, and the steering where it lands.
//!
//! A swing that has begun is finished whichever take comes next, and a foot that no take would move steps by itself.

use glam::{FloatExt, Vec3};

use super::motion::Matching;
use super::segment::{Segment, Step, sided};
use super::situation::{RUNNING, Situation};
use super::stack::{MOST_SEGMENTS, Voice};
use crate::locomotion::gait::through;
use crate::locomotion::stepper::{Flight, LEAST_LIFT, Stepper};
use crate::math::easing::{closed_share, hump, smoothstep, wrapped};
use crate::math::level::direction_of;
use crate::rigging::feet::{FootPlan, Swing};
use crate::snapshot::{Fields, Plain};

/// In seconds: the quickest and the slowest swing, one that no take times, and the shortest stance.
const SWINGS: [f32; 2] = [0.31, 0.9];
const OWN_SWING: f32 = 0.36;
const SHORTEST_STANCE: f32 = 0.07;
/// A take's swing is not joined after this share of it.
const LATEST_JOIN: f32 = 0.7;
/// In leg lengths: the least and the most that the body may leave a foot behind, as the take's does, and by how much more
/// before it lifts early.
const REACH: [f32; 2] = [0.42, 0.62];
const OVERSTRIDE: f32 = 0.12;
/// In leg lengths, the furthest from the body that a foot lands.
const FURTHEST: f32 = 0.43;
/// A foot that comes down is at least this share as high as it has far to go, up to so many leg lengths.
const GLIDE: [f32; 2] = [0.6, 0.022];
/// A foot that the take leaves standing steps if it is further than this from the take's, in leg lengths and radians.
const ASTRAY: [f32; 2] = [0.15, 0.5];
/// In radians: from which twist a foot pivots where the take's does, and from which it pivots anyway.
const TWISTS: [f32; 2] = [0.15, 0.9];
/// In radians, the furthest that a foothold is turned from the foot in the pose.
const WIDEST_TURN: f32 = 1.7;

/// How far one foot is in its stride. Its places are in a [`Stepper`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stride {
    /// The share of its swing that has passed, or the seconds that it has stood.
    time: f32,
    /// Shares of its swing a second.
    pace: f32,
    /// The step whose shape its swing has: a segment, and twice the step's number plus its foot.
    shape: Option<(usize, usize)>,
}

/// What the take that plays does with one foot. Times are the character's.
pub(super) struct Cue<'a> {
    situation: &'a Situation<'a>,
    voice: &'a Voice,
    segment: &'a Segment,
    /// The character's, and the take's.
    foot: usize,
    side: usize,
    landed: usize,
    rate: f32,
    /// Where the take has the foot, for the body as it is.
    posed: (Vec3, f32),
}

impl<'a> Cue<'a> {
    pub fn new(situation: &'a Situation<'a>, voice: &'a Voice, foot: usize) -> Self {
        let (segment, side) = (
            situation.matching.segment(voice.cursor),
            foot ^ usize::from(voice.cursor.is_mirrored),
        );
        let mut cue = Self {
            landed: segment.steps_landed(side, voice.cursor.time),
            rate: voice.rate,
            posed: Default::default(),
            situation,
            voice,
            segment,
            foot,
            side,
        };
        cue.posed = situation.placed(situation.steering, cue.standing());
        cue
    }

    /// The foot's place and heading from the take's root.
    fn standing(&self) -> (Vec3, f32) {
        let Voice { cursor, .. } = self.voice;
        let own = sided(
            self.segment.foot(self.side, cursor.time),
            cursor.is_mirrored,
        );
        if !self.voice.is_evened {
            return own;
        }
        let other = sided(
            self.segment.foot(1 - self.side, cursor.time),
            !cursor.is_mirrored,
        );
        (own.0.midpoint(other.0), own.1.midpoint(other.1))
    }

    /// The step that it is taking or takes next, with the seconds until that lifts and lands.
    fn next(&self) -> Option<(&'a Step, [f32; 2])> {
        let step = self.segment.steps[self.side].get(self.landed)?;
        let until = |time: f32| (time - self.voice.cursor.time) / self.rate;
        (self.rate > 0.3).then(|| (step, [until(step.lift), until(step.landing)]))
    }

    /// The step that it has just taken.
    fn last(&self) -> Option<&'a Step> {
        let step = self.segment.steps[self.side].get(self.landed.checked_sub(1)?)?;
        (self.rate > 0.3 && self.voice.cursor.time < step.landing + 0.35).then_some(step)
    }

    /// In seconds. A foot that climbs has further to go.
    fn quickest_swing(&self) -> f32 {
        let climb = (self.situation.terrain.slope)
            .dot(self.situation.steering.velocity.value.normalize_or_zero());
        SWINGS[0].lerp(OWN_SWING, smoothstep(0.1, 0.45, climb))
    }

    fn is_swinging(&self) -> bool {
        self.next().is_some_and(|(_, [lift, _])| lift <= 0.0)
    }

    /// The seconds of the stride that the take is in, at its own rate.
    pub fn cycle(&self) -> Option<f32> {
        let next = self.next().filter(|(_, [lift, _])| *lift < 0.8);
        Some(next.map(|(step, _)| step).or(self.last())?.cycle)
    }

    /// The seconds until the body has left a planted foot as far behind as it may. Below 0, that is past.
    pub fn deadline(&self, stepper: &Stepper) -> f32 {
        let (steering, leg) = (self.situation.steering, self.situation.leg());
        let velocity = steering.velocity.value + steering.velocity.rate * 0.15;
        let (along, speed) = velocity.normalize_and_length();
        if stepper.flight.is_some() || speed < 0.1 * leg {
            return f32::INFINITY;
        }
        let from_body = stepper.place - steering.position;
        let (ahead, aside) = (from_body.dot(along), from_body.cross(along).y);
        let own = self.next().map_or(0.0, |(step, _)| step.trailing);
        let reach = own.max(REACH[0] * leg).min(REACH[1] * leg);
        (ahead + (reach * reach - aside * aside).max(0.0).sqrt()) / speed
    }

    /// Whether a planted foot is so far behind that it must lift, whatever the take does.
    fn is_overstretched(&self, stepper: &Stepper) -> bool {
        let speed = self.situation.steering.velocity.value.length();
        self.deadline(stepper) * speed < -OVERSTRIDE * self.situation.leg()
    }

    /// The rate of playback at which the take lifts a planted foot by its deadline.
    pub fn rate_needed(&self, stepper: &Stepper) -> f32 {
        let lift = self.next().map_or(0.0, |(_, [lift, _])| lift * self.rate);
        lift.min(0.7) / (self.deadline(stepper).max(0.0) + 0.05)
    }

    /// Where a foot belongs that lands after so many seconds, as in `step` or else as the take stands.
    fn foothold(&self, step: Option<&Step>, seconds: f32, other: &Stepper) -> (Vec3, f32) {
        let Situation {
            steering,
            options,
            terrain,
            ..
        } = *self.situation;
        let (own, settling) = match step {
            Some(step) => (
                sided((step.place, step.heading), self.voice.cursor.is_mirrored),
                step.settling / self.rate,
            ),
            None => (self.standing(), 0.5 * OWN_SWING),
        };
        let [landing, settled] =
            [0.0, settling].map(|more| steering.after(seconds + more, options));
        let (place, heading) = self.situation.placed(&settled, own);
        // In an about-turn it must not be half a turn from the pose, or it could go either way round.
        let heading = self.posed.1 + (heading - self.posed.1).clamp(-WIDEST_TURN, WIDEST_TURN);
        let place = place + terrain.uphill(settled.position - landing.position);
        let leg = self.situation.leg();
        let place = landing.position + (place - landing.position).clamp_length_max(FURTHEST * leg);
        (
            other.kept_clear(self.foot, place, heading, 0.75 * leg),
            heading,
        )
    }
}

impl Stride {
    /// Of a foot that stands, or is in a swing that no take has shaped.
    pub fn from_swing(swing: Option<(f32, f32)>) -> Self {
        let (time, pace) = swing.unwrap_or((1.0, 0.0));
        Self {
            time,
            pace,
            shape: None,
        }
    }

    pub fn swing_so_far(&self) -> (f32, f32) {
        (self.time, self.pace)
    }

    /// As the take has it.
    pub fn resumed(cue: &Cue<'_>) -> (Self, Stepper) {
        let (place, heading) = cue.posed;
        let mut stepper = Stepper {
            place,
            heading,
            flight: None,
        };
        let mut stride = Self::from_swing(None);
        if let Some((step, [lift, landing])) = cue.next().filter(|_| cue.is_swinging()) {
            let elsewhere = Stepper {
                place: Vec3::splat(1e6),
                ..stepper
            };
            stride.lift(cue, &mut stepper, &elsewhere, Some((step, landing)));
            (stride.time, stride.pace) = (lift / (lift - landing), (landing - lift).recip());
            stepper.place += cue.situation.steering.velocity.value * (lift - 0.5 * step.settling);
        }
        (stride, stepper)
    }

    /// Gives the share of `seconds` after which the foot landed, if it did. `other` is the other foot.
    pub fn step(
        &mut self,
        cue: &Cue<'_>,
        stepper: &mut Stepper,
        other: (&Cue<'_>, &Stepper, &Self),
        seconds: f32,
    ) -> Option<f32> {
        match stepper.flight {
            Some(flight) => self.swing(cue, stepper, flight, (other.0, other.1), seconds),
            None => {
                self.time = (self.time + seconds).min(1.0);
                pivot(cue, stepper, seconds);
                if let Some(step) = self.reason_to_lift(cue, stepper, other) {
                    self.lift(cue, stepper, other.1, step);
                }
                None
            }
        }
    }

    /// If it is to lift: the take's step that it follows, if any, and the seconds until that lands.
    fn reason_to_lift<'a>(
        &self,
        cue: &Cue<'a>,
        stepper: &Stepper,
        (other_cue, other, other_stride): (&Cue<'_>, &Stepper, &Self),
    ) -> Option<Option<(&'a Step, f32)>> {
        (self.time > SHORTEST_STANCE).then_some(())?;
        let (steering, leg) = (cue.situation.steering, cue.situation.leg());
        let is_overstretched = cue.is_overstretched(stepper);
        let is_running = steering.velocity.value.length() > RUNNING[0] * leg;
        // At a walk it waits for the other to land, unless that is about to.
        let other_left = (1.0 - other_stride.time) / other_stride.pace.max(1.0);
        let is_free = other.flight.is_none()
            || (is_running && other_stride.time > 0.3)
            || other_left < if is_overstretched { 0.1 } else { 0.03 };
        is_free.then_some(())?;
        let next = cue.next();
        if let Some((step, [lift, landing])) = next {
            let is_due = lift <= 0.0 && lift / (lift - landing) < LATEST_JOIN;
            if is_due || (is_overstretched && landing < 0.6) {
                return Some(Some((step, landing)));
            }
        }
        if is_overstretched {
            return Some(None);
        }
        let is_left_standing = |cue: &Cue<'_>, soon: f32| {
            cue.next().is_none_or(|(_, [lift, _])| lift > soon) && cue.last().is_none()
        };
        (other.flight.is_none() && is_left_standing(cue, 0.6) && is_left_standing(other_cue, 0.3))
            .then_some(())?;
        // The foot that is further astray goes first, and sets out before the body has left it.
        let astray = |cue: &Cue<'_>, own: &Stepper| {
            let soon = cue.posed.0 + steering.velocity.value * 0.15;
            let twist = wrapped(cue.posed.1 + steering.heading.rate * 0.1 - own.heading);
            (own.place.distance(soon) / (ASTRAY[0] * leg)).max(twist.abs() / ASTRAY[1])
        };
        (astray(cue, stepper) >= astray(other_cue, other).max(1.0)).then_some(None)
    }

    fn lift(
        &mut self,
        cue: &Cue<'_>,
        stepper: &mut Stepper,
        other: &Stepper,
        step: Option<(&Step, f32)>,
    ) {
        let seconds = step.map_or(OWN_SWING, |(_, landing)| {
            landing.clamp(cue.quickest_swing(), SWINGS[1])
        });
        let (place, heading) = cue.foothold(step.map(|(step, _)| step), seconds, other);
        stepper.flight = Some(Flight::to(place, heading));
        *self = Self {
            time: 0.0,
            pace: seconds.recip(),
            shape: step.map(|_| (cue.voice.cursor.segment, 2 * cue.landed + cue.side)),
        };
    }

    fn swing(
        &mut self,
        cue: &Cue<'_>,
        stepper: &mut Stepper,
        mut flight: Flight,
        (other_cue, other): (&Cue<'_>, &Stepper),
        seconds: f32,
    ) -> Option<f32> {
        let rest = 1.0 - self.time.clamp(0.0, 1.0);
        let left = rest / self.pace.max(1.0);
        // A take that has only just lifted this foot is a whole step on, or back.
        let followed = cue
            .next()
            .filter(|&(_, [_, landing])| landing < left + 0.1 + 0.4 * rest);
        let (step, wanted) = match (followed, cue.last()) {
            (Some((step, [_, landing])), _) => (Some(step), rest / (landing + seconds)),
            (None, Some(step)) => (Some(step), self.pace.max(1.2 / OWN_SWING)),
            (None, None) => (None, self.pace.max(OWN_SWING.recip())),
        };
        // At a walk it must be down before the other has to lift.
        let speed = cue.situation.steering.velocity.value.length() / cue.situation.leg();
        let flight_time = 0.05 + 0.3 * smoothstep(RUNNING[0], RUNNING[1], speed);
        let wanted = wanted.max(rest / (other_cue.deadline(other).max(0.0) + flight_time));
        let wanted = wanted.clamp(SWINGS[1].recip(), cue.quickest_swing().recip());
        self.pace = self.pace.lerp(wanted, closed_share(seconds, 0.04)).max(1.0);
        let change = self.pace * seconds;
        if change >= rest {
            stepper.land(flight);
            *self = Self::default();
            return Some(rest / change.max(f32::MIN_POSITIVE));
        }
        self.time += change;
        let foothold = cue.foothold(step, (rest - change) / self.pace, other);
        flight.steer(foothold, self.time, seconds, cue.situation.leg());
        stepper.flight = Some(flight);
        None
    }

    pub fn plan(
        &self,
        matching: &Matching,
        stepper: &Stepper,
        foot: usize,
        slope: Vec3,
    ) -> FootPlan {
        let Some(flight) = stepper.flight else {
            return FootPlan {
                place: stepper.place,
                heading: stepper.heading,
                swing: None,
                pivots: true,
            };
        };
        let (leg, time) = (matching.body.leg_length, self.time.clamp(0.0, 1.0));
        let mut swing = Swing {
            time,
            seconds_left: (1.0 - time) / self.pace.max(1.0),
            way: smoothstep(0.0, 1.0, time),
            lift: LEAST_LIFT * leg * hump(time),
            detour: Vec3::ZERO,
        };
        let shape = self.shape.and_then(|(segment, step)| {
            matching.store().segments.get(segment)?.steps[step % 2].get(step / 2)
        });
        if let Some(step) = shape.filter(|step| step.length > 0.01 * leg) {
            // A step that is much shorter than the take's has little of its shape, and nor has one on stairs.
            let way = flight.target.value - stepper.place;
            let share = smoothstep(0.1, 0.8, way.length() / step.length)
                * (1.0 - smoothstep(0.1, 0.45, slope.length()));
            swing.way = swing.way.lerp(through(&step.ways, time), share);
            // One that is hurried is lower.
            let haste = (self.pace * (step.landing - step.lift)).clamp(1.0, 2.0);
            swing.lift = swing.lift.lerp(through(&step.lifts, time) / haste, share);
            swing.detour = Vec3::Y.cross(way.clamp_length_max(step.length))
                * ([1.0, -1.0][foot] * share * through(&step.detours, time));
        }
        // A captured foot skims the floor, and on another's would scuff it.
        let to_go = flight.target.value.distance(stepper.place) * (1.0 - swing.way).abs();
        let least = (GLIDE[0] * to_go).min(GLIDE[1] * leg) * smoothstep(0.0, 0.5, swing.way);
        swing.lift = swing.lift.max(least);
        FootPlan {
            place: flight.target.value,
            heading: flight.heading.value,
            swing: Some(swing),
            pivots: false,
        }
    }
}

/// Turns a planted foot on its ball, as far as the take does and its leg needs.
fn pivot(cue: &Cue<'_>, stepper: &mut Stepper, seconds: f32) {
    let twist = wrapped(cue.posed.1 - stepper.heading);
    if twist.abs() <= TWISTS[0] {
        return;
    }
    let [before, now] = [-cue.rate * seconds, 0.0].map(|earlier| {
        let time = cue.voice.cursor.time + earlier;
        cue.segment.root(time).1 + cue.segment.foot(cue.side, time).1
    });
    let (_, captured) = sided(
        (Vec3::ZERO, wrapped(now - before)),
        cue.voice.cursor.is_mirrored,
    );
    let forced = (twist.abs() - TWISTS[1]).min(8.0 * seconds);
    let angle = (captured * twist.signum()).max(forced);
    let angle = angle.min(twist.abs() - TWISTS[0]).max(0.0) * twist.signum();
    let ball = cue.situation.matching.body.soles[cue.foot].reaches[1];
    stepper.place += (direction_of(stepper.heading) - direction_of(stepper.heading + angle)) * ball;
    stepper.heading = wrapped(stepper.heading + angle);
}

impl Plain for Stride {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.numbers([&mut self.time, &mut self.pace]);
        fields.optional(&mut self.shape, |fields, (segment, step)| {
            fields.index(segment, MOST_SEGMENTS);
            fields.index(step, 1 << 24);
        });
    }
}
