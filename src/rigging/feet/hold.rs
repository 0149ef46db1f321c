//! Where a foot is on the level: held where it landed, on its way to a known place, or following the pose.

use glam::{FloatExt, Vec3};

use super::foot::{Contact, End, Foot, Step};
use super::foothold::way_over_edges;
use super::options::FootLockOptions;
use super::plan::{FootPlan, Swing};
use crate::anatomy::sole::Sole;
use crate::math::easing::{Damped, closed_share, hump, smoothstep, wrapped};
use crate::math::level::direction_of;
use crate::pose::unit_weight;

/// In leg lengths a second. A low foot that overtakes the body at this speed is swinging.
pub(super) const SWINGING: f32 = 0.3;
/// A foot is in flight above this share of a leg, while it rises or falls by so many leg lengths a second.
const IN_FLIGHT: [f32; 2] = [0.002, 0.08];
/// Of the spring that takes a lifted foot back to the pose.
const RELEASE: f32 = 22.0;
/// The most seconds that a foot stays for in the frame in which it lifts or lands. It was free for the rest of a longer one.
const LONGEST_STAY: f32 = 0.035;
/// In a frame of more seconds than this, a moving character's foot may have taken a whole step unseen.
const LONGEST_WATCH: f32 = 0.15;
/// A step that the solver takes by itself: its seconds, and its height in leg lengths.
const STEP_SECONDS: f32 = 0.28;
const STEP_HEIGHT: f32 = 0.07;
/// At this many times what asks for a step, a foot takes it even though another is in the air.
const OVERDUE: f32 = 2.0;
/// At this many times, it is dragged along.
const FURTHEST: f32 = 3.0;
/// A gait's swing is not joined after this share of it, since the foot would have to rush.
const LATEST_TAKEOVER: f32 = 0.6;
/// In radians. A gait's foot that is turned further than this from its hips pivots.
const WIDEST_TWIST: f32 = 1.3;
/// In radians a second, the fastest that a plan has a foot pivot.
const PIVOTING: f32 = 10.0;
/// A character at rest steps if a foot is further from its place than this, in leg lengths and radians.
const SETTLED: [f32; 2] = [0.04, 0.2];
/// A free foot is at least as high as it moves in so many seconds, up to this share of a leg.
const CLEARANCE: [f32; 2] = [0.02, 0.025];

/// What the feet share in one frame.
pub(super) struct Moment {
    pub dt: f32,
    /// The level direction that the character last travelled in, or zero.
    pub travel: Vec3,
    /// The character's, over the ground.
    pub speed: f32,
    pub is_at_rest: bool,
    /// How far the hips are about to be turned.
    pub hip_turn: f32,
    /// Of the plan.
    pub author: usize,
    pub options: FootLockOptions,
}

impl Moment {
    fn twist(&self) -> f32 {
        1.5 * unit_weight(self.options.twist / 1.5)
    }
}

/// Where the pose has a foot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Posed {
    pub base: Vec3,
    pub heading: f32,
}

impl Foot {
    /// Goes where the pose has it, and holds nothing.
    pub fn follow(&mut self, posed: Posed) {
        self.move_to(posed.base);
        (self.print.heading, self.lift, self.posed) = (posed.heading, posed.base.y, posed.base);
    }

    /// Gives the step that it is taking, if any. `may_step` is whether every foot is planted, and `is_overstretched` whether its
    /// leg can hardly reach it.
    pub fn hold(
        &mut self,
        sole: &Sole,
        posed: Posed,
        plan: Option<&FootPlan>,
        moment: &Moment,
        may_step: bool,
        is_overstretched: bool,
    ) -> Option<FootPlan> {
        let is_in_own_step = self.contact == Contact::Stepping && self.step.is_own;
        let is_following = self.contact == Contact::Stepping && !is_in_own_step;
        let plan = plan.filter(|plan| {
            is_following || plan.swing.is_none_or(|swing| swing.time < LATEST_TAKEOVER)
        });
        let is_down = plan.map_or_else(
            || self.is_down(sole, posed, moment),
            |plan| plan.swing.is_none(),
        );
        let mut goal = plan.copied().unwrap_or(FootPlan {
            place: posed.base.with_y(0.0),
            heading: posed.heading,
            swing: None,
            pivots: false,
        });
        let was_posed = std::mem::replace(&mut self.posed, posed.base);
        if plan.is_none()
            && moment.dt > LONGEST_WATCH
            && !moment.is_at_rest
            && self.contact == Contact::Planted
        {
            self.follow(posed);
        }
        let (before, was) = ((self.print.base, self.lift), self.contact);
        let mut is_joined = false;
        if let Some(swing) = goal.swing {
            if is_following && swing.time < self.step.time {
                self.contact = Contact::Planted;
            }
            if self.contact != Contact::Stepping || is_in_own_step {
                is_joined = self.contact != Contact::Planted || swing.time >= 0.3;
                self.start_step(false);
            }
        } else if is_in_own_step && is_down && self.step.time + moment.dt / STEP_SECONDS < 1.0 {
            goal.swing = Some(own_swing(
                self.step.time + moment.dt / STEP_SECONDS,
                sole,
                if plan.is_some() { 0.0 } else { posed.base.y },
            ));
        } else if is_down {
            self.plant(&goal, moment);
            if goal.pivots {
                let (turn, most) = (
                    wrapped(goal.heading - self.print.heading),
                    PIVOTING * moment.dt,
                );
                self.pivot(sole, turn.max(-most).min(most));
            }
            let twist = wrapped(self.print.heading - posed.heading - moment.hip_turn);
            let widest = if plan.is_some() {
                WIDEST_TWIST
            } else {
                OVERDUE * moment.twist()
            };
            self.pivot(sole, twist.clamp(-widest, widest) - twist);
            if self.stay(
                sole,
                &goal,
                plan.is_some(),
                moment,
                may_step,
                is_overstretched,
            ) {
                self.start_step(true);
                goal.swing = Some(own_swing(
                    0.0,
                    sole,
                    if plan.is_some() { 0.0 } else { posed.base.y },
                ));
            }
        } else {
            self.let_go(&goal, was_posed, moment);
        }

        let author = plan.map(|_| moment.author);
        self.flex(plan, moment, sole.leg_length);
        let lift = match (goal.swing, plan) {
            (Some(swing), _) => {
                let began = std::mem::replace(&mut self.step.author, author);
                is_joined |= began != author && self.step.time > 0.0;
                if is_joined {
                    (self.step.from, self.step.first_way) =
                        (self.print, swing.way_before(moment.dt));
                }
                self.step.time = swing.time;
                swing.lift
            }
            (None, Some(_)) => 0.0,
            (None, None) if self.contact == Contact::Free && moment.dt > 0.0 => {
                let speed = (self.print.base - before.0).with_y(0.0).length() / moment.dt;
                posed
                    .base
                    .y
                    .max((CLEARANCE[0] * speed).min(CLEARANCE[1] * sole.leg_length))
            }
            (None, None) => posed.base.y.max(0.0),
        };
        self.rise *= 1.0 - closed_share(moment.dt, 0.05);
        let is_taken_over = match (was, self.contact) {
            (Contact::Free, Contact::Stepping | Contact::Planted)
            | (Contact::Stepping, Contact::Free) => true,
            _ => is_joined,
        };
        if is_taken_over {
            self.rise = before.1 - lift;
        }
        self.lift = (lift + self.rise).max(0.0);
        goal.swing.is_some().then_some(goal)
    }

    /// Moves it on through its step. It turns by way of `facing`, which is the heading that suits its hips.
    pub fn step_to(&mut self, goal: &FootPlan, swing: &Swing, leg_length: f32, facing: f32) {
        let even = (swing.way - self.step.first_way) / (1.0 - self.step.first_way).max(0.05);
        let way = way_over_edges(even, self.step.end.arcs, leg_length);
        let (
            from,
            End {
                nudge,
                height,
                slope,
                ..
            },
        ) = (self.step.from, self.step.end);
        let detour = swing.detour * if self.step.first_way > 0.0 { even } else { 1.0 };
        self.print.base = from
            .base
            .lerp(goal.place + nudge, way)
            .with_y(from.base.y.lerp(height, even.midpoint(way)))
            + detour.with_y(from.slope.lerp(slope, way).dot(detour));
        let [left, coming] = [from.heading, goal.heading].map(|heading| wrapped(heading - facing));
        // In a fast turn, the heading that it left must not pass behind the hips.
        self.step.from.heading =
            wrapped(facing + left.clamp(-2.0 * WIDEST_TWIST, 2.0 * WIDEST_TWIST));
        self.print.heading = wrapped(facing + left.lerp(coming, way));
        self.print.slope = from.slope.lerp(slope, way);
    }

    /// Along the ground that it was on, so that a slope needs no smoothing.
    fn move_to(&mut self, place: Vec3) {
        self.print.base = place.with_y(self.print.height_at(place));
    }

    fn is_down(&self, sole: &Sole, posed: Posed, moment: &Moment) -> bool {
        let is_swinging = if moment.dt > 0.0 {
            let (velocity, leg) = ((posed.base - self.posed) / moment.dt, sole.leg_length);
            // One that is leaving the ground or coming down to it need only be quicker than the ground.
            let is_in_flight =
                posed.base.y > IN_FLIGHT[0] * leg && velocity.y.abs() > IN_FLIGHT[1] * leg;
            velocity.dot(moment.travel)
                > SWINGING * leg - if is_in_flight { moment.speed } else { 0.0 }
        } else {
            self.contact != Contact::Planted && moment.travel != Vec3::ZERO
        };
        posed.base.y < unit_weight(moment.options.contact_height) * sole.leg_length && !is_swinging
    }

    fn start_step(&mut self, is_own: bool) {
        self.contact = Contact::Stepping;
        let end = End {
            height: self.print.base.y,
            slope: self.print.slope,
            ..End::default()
        };
        self.step = Step {
            is_own,
            from: self.print,
            end,
            next_end: end,
            ..Step::default()
        };
    }

    fn plant(&mut self, goal: &FootPlan, moment: &Moment) {
        match self.contact {
            Contact::Planted => {}
            Contact::Free => {
                if moment.dt > LONGEST_STAY {
                    self.shift
                        .approach(moment.dt - LONGEST_STAY, Vec3::ZERO, RELEASE);
                    self.move_to(
                        (goal.place + self.shift.value)
                            .lerp(self.print.base, LONGEST_STAY / moment.dt),
                    );
                }
                self.step = Step::default();
            }
            Contact::Stepping => {
                // What is left of a step that was cut short is made up by the next.
                if self.step.time > 0.7 || moment.dt > 0.05 {
                    self.print.base =
                        (goal.place + self.step.end.nudge).with_y(self.step.end.height);
                    (self.print.heading, self.print.slope) = (goal.heading, self.step.end.slope);
                }
                let witness = self
                    .step
                    .survey
                    .filter(|_| self.step.time > 0.7)
                    .map(|_| self.print.base.y);
                self.step = Step {
                    end: End {
                        nudge: self.step.end.nudge,
                        ..End::default()
                    },
                    witness,
                    ..Step::default()
                };
            }
        }
        self.contact = Contact::Planted;
    }

    /// Keeps a planted foot within what a leg can bear. Gives whether it must step.
    fn stay(
        &mut self,
        sole: &Sole,
        goal: &FootPlan,
        is_planned: bool,
        moment: &Moment,
        may_step: bool,
        is_overstretched: bool,
    ) -> bool {
        let drift = unit_weight(moment.options.drift) * sole.leg_length;
        let twist = moment.twist();
        let shift = (self.print.base - goal.place - self.step.end.nudge).with_y(0.0);
        let turn = wrapped(self.print.heading - goal.heading);
        if shift.length() > FURTHEST * drift {
            self.move_to(
                goal.place + self.step.end.nudge + shift.clamp_length_max(FURTHEST * drift),
            );
        }
        let is_beyond = |[far, round]: [f32; 2]| shift.length() > far || turn.abs() > round;
        let patience = if may_step { 1.0 } else { OVERDUE };
        let has_strayed = is_beyond([patience * drift, patience * twist])
            || (is_overstretched && is_beyond([0.5 * drift, f32::INFINITY]));
        (has_strayed && !is_planned)
            || is_beyond([OVERDUE * drift, f32::INFINITY])
            || (may_step
                && moment.is_at_rest
                && is_beyond([SETTLED[0] * sole.leg_length, SETTLED[1]]))
    }

    /// Turns it on its ball.
    fn pivot(&mut self, sole: &Sole, angle: f32) {
        if angle != 0.0 {
            let ball = self.print.base + direction_of(self.print.heading) * sole.reaches[1];
            self.print.heading = wrapped(self.print.heading + angle);
            self.move_to(ball - direction_of(self.print.heading) * sole.reaches[1]);
        }
    }

    fn let_go(&mut self, goal: &FootPlan, was_posed: Vec3, moment: &Moment) {
        let dt = moment.dt;
        if self.contact == Contact::Free {
            self.shift.approach(dt, Vec3::ZERO, RELEASE);
            self.turn.approach(dt, 0.0, RELEASE);
        } else {
            // A planted foot stays for this frame, and one that was moving goes on.
            let place = if self.contact == Contact::Planted {
                goal.place
            } else {
                was_posed
            };
            self.shift = Damped::at((self.print.base - place).with_y(0.0));
            self.turn = Damped::at(wrapped(self.print.heading - goal.heading));
            if dt > LONGEST_STAY {
                let before =
                    (self.print.base + moment.travel * (moment.speed * dt) - was_posed).with_y(0.0);
                self.shift.value = before.lerp(self.shift.value, LONGEST_STAY / dt);
                self.shift.approach(dt - LONGEST_STAY, Vec3::ZERO, RELEASE);
                self.turn.approach(dt - LONGEST_STAY, 0.0, RELEASE);
            }
            (self.contact, self.step) = (Contact::Free, Step::default());
        }
        self.move_to(goal.place + self.shift.value);
        self.print.heading = wrapped(goal.heading + self.turn.value);
    }
}

fn own_swing(time: f32, sole: &Sole, posed_lift: f32) -> Swing {
    Swing {
        time,
        seconds_left: (1.0 - time) * STEP_SECONDS,
        way: smoothstep(0.1, 0.95, time),
        detour: Vec3::ZERO,
        lift: posed_lift
            .max(0.0)
            .lerp(posed_lift.max(STEP_HEIGHT * sole.leg_length), hump(time)),
    }
}
