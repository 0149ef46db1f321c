//! Holding the planted feet of a clip still.

use glam::{Affine3A, Quat, Vec3};

use super::transfer::{DOWN, Step, corrections};
use crate::anatomy::bones::{LEGS, SIDES};
use crate::anatomy::figure::Link;
use crate::anatomy::posture::Posture;
use crate::anatomy::rig::Rig;
use crate::clip::{Channel, Clip};
use crate::error::Error;
use crate::pose::{ModelPose, Pose};

// In leg lengths, and seconds.
/// A foot that moves faster than this beside one that stands is taking a step.
const FASTEST_SLIDE: f32 = 0.6;
/// A step that skims the floor for longer than this is lifted.
const LONGEST_DRAG: f32 = 0.08;
/// How far such a foot goes while it rises.
const TAKE_OFF: f32 = 0.06;
/// The least time that it takes to rise.
const LIFTING_TIME: f32 = 0.12;
const DEEPEST_SINK: f32 = 0.1;
/// How long the hips take to sink that far.
const SINKING_TIME: f32 = 0.3;

/// How high a dragged foot is lifted, in heights up to which a foot is near the floor.
const CLEARANCE: f32 = 1.5;
/// As a share of the height. On a figure with shorter legs, the eye judges a foot's height by the whole.
const LEGS_OF_A_PERSON: f32 = 0.47;

/// One frame.
struct Frame {
    time: f32,
    /// The thighs' and the ankles' places.
    legs: [[Vec3; 2]; 2],
    /// Of each sole, above the level that it stands on.
    heights: [f32; 2],
    steps: [Step; 2],
}

pub(super) fn locked(rig: &Rig, clip: &Clip) -> Result<Clip, Error> {
    let mut channels = clip.channels();
    let placing = channels
        .iter()
        .filter(|channel| channel.property.is_transform());
    let times = clip.shared_times(&Vec::from_iter(placing.cloned()));
    let posture = |time: f32| rig.posture(&ModelPose::new(&clip.pose_at(time)));
    let [first, last] = [0.0, clip.duration()].map(posture);
    let loops = rig.has_same_shape(&first, &last);
    let pace = (rig.pelvis(&last) - rig.pelvis(&first)).length() / clip.duration().max(1e-4);
    let stature = rig.model.exact_bounds(&Pose::new(rig.skeleton())).size().y;
    let low = DOWN
        * rig
            .leg_length
            .max(LEGS_OF_A_PERSON * stature)
            .min(3.0 * rig.leg_length);
    let mut frames = frames(rig, times.iter().map(|&time| (time, posture(time))));
    find_contacts(rig, &mut frames, pace, low);
    let moves = SIDES.map(|side| foot_moves(rig, &frames, side, loops, low));
    let sinks = sinks(rig, &frames, &moves, loops);

    let links = moved_joints(rig, sinks.iter().any(|&sink| sink > 0.0));
    let mut moved = Vec::from_iter(links.iter().map(|link| Channel::placing(link.node, &times)));
    let facing = Affine3A::from_quat(rig.stance.facing);
    for (frame, &time) in times.iter().enumerate() {
        let mut pose = clip.pose_at(time);
        let model = ModelPose::new(&pose);
        let before = rig.posture(&model);
        let after = reached(
            rig,
            &before,
            SIDES.map(|side| moves[side][frame]),
            sinks[frame],
        );
        for (&Link { node, carrier }, channels) in links.iter().zip(&mut moved) {
            let turn = after.turns[carrier] * before.turns[carrier].conjugate();
            let motion = Affine3A::from_rotation_translation(
                turn,
                after.positions[carrier] - turn * before.positions[carrier],
            );
            let local = pose.local_for(
                node,
                facing * motion * facing.inverse() * model.transform(node),
            );
            pose.set_local(node, local);
            Channel::push_placement(channels, local);
        }
    }
    channels.extend(moved.into_iter().flatten());
    clip.rebuilt(channels)
}

/// The legs' joints, each with the bone that it moves with, parents first. If the body `sinks`, also those of the
/// others that hang from no part of it.
fn moved_joints(rig: &Rig, sinks: bool) -> Vec<Link> {
    let skeleton = rig.skeleton();
    let legs = SIDES.into_iter().flat_map(|side| {
        rig.figure
            .limb(LEGS[side])
            .into_iter()
            .chain(rig.figure.foot(side))
    });
    let legs = Vec::from_iter(legs);
    let mut carriers = vec![None; skeleton.node_count()];
    rig.body().for_each(|node| carriers[node] = Some(node));
    rig.followers
        .iter()
        .for_each(|link| carriers[link.node] = Some(link.carrier));
    let is_top = |node: usize| {
        skeleton
            .ancestors(node)
            .all(|above| carriers[above].is_none())
    };
    let links = skeleton.depth_first().filter_map(|node| {
        Some(Link {
            node,
            carrier: carriers[node]?,
        })
    });
    links
        .filter(|link| legs.contains(&link.carrier) || (sinks && is_top(link.node)))
        .collect()
}

fn frames(rig: &Rig, postures: impl Iterator<Item = (f32, Posture)>) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut before: Option<Posture> = None;
    for (time, now) in postures {
        frames.push(Frame {
            time,
            legs: LEGS.map(|[thigh, _, ankle]| {
                [thigh, ankle].map(|bone| now.positions[rig.figure.required(bone)])
            }),
            heights: SIDES.map(|side| rig.bearing_height(side, &now)),
            steps: SIDES
                .map(|side| Step::of(rig, side, time, [before.as_ref().unwrap_or(&now), &now])),
        });
        before = Some(now);
    }
    // A clip may stand a little above or below the floor.
    for side in SIDES {
        let level = quantile(frames.iter().map(|frame| frame.heights[side]), 0.1);
        if level.abs() < 0.12 * rig.leg_length {
            frames
                .iter_mut()
                .for_each(|frame| frame.heights[side] -= level);
        }
    }
    frames
}

fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f32::total_cmp);
    values
        .get((values.len() as f32 * share) as usize)
        .copied()
        .unwrap_or(0.0)
}

/// Says which feet are planted, and takes from their slips the ground's motion, which is that of the typical planted
/// foot. `pace` is the body's own, and a foot is near the floor up to the height `low`.
fn find_contacts(rig: &Rig, frames: &mut [Frame], pace: f32, low: f32) {
    let leg = rig.leg_length;
    let is_low = |frame: &Frame, side: usize| frame.heights[side] < low;
    let velocities = frames.windows(2).flat_map(|pair| {
        let near = SIDES.into_iter().filter(|&side| is_low(&pair[1], side));
        near.map(|side| pair[1].steps[side].slip / (pair[1].time - pair[0].time).max(1e-4))
    });
    let typical =
        Vec3::from([0, 1, 2].map(|axis| quantile(velocities.clone().map(|own| own[axis]), 0.5)));
    // Feet that creep a little under a body that travels, or stands, belong on still ground.
    let is_treadmill = typical.length() > pace.max(0.15 * leg);
    let ground = if is_treadmill { typical } else { Vec3::ZERO };
    let mut earlier = frames[0].time;
    for frame in frames {
        let seconds = frame.time - std::mem::replace(&mut earlier, frame.time);
        frame
            .steps
            .iter_mut()
            .for_each(|step| step.slip -= ground * seconds);
        let slips = frame.steps.map(|step| step.slip.length());
        for side in SIDES {
            let is_supported = is_low(frame, 1 - side) && slips[1 - side] < 0.5 * slips[side];
            let is_on_the_floor = frame.heights[side] < 0.7 * low;
            let is_stepping =
                slips[side] > FASTEST_SLIDE * leg * seconds && (is_supported || !is_on_the_floor);
            frame.steps[side].is_down = is_low(frame, side) && !is_stepping;
        }
    }
}

/// How far to move one foot in each frame.
fn foot_moves(rig: &Rig, frames: &[Frame], side: usize, loops: bool, low: f32) -> Vec<Vec3> {
    let leg = rig.leg_length;
    let steps = Vec::from_iter(frames.iter().map(|frame| frame.steps[side]));
    let mut moves = corrections(&steps, loops, leg);
    let mut lifts = Vec::from_iter(frames.iter().map(|frame| (frame.time, 0.0)));
    let mut start = 0;
    for run in frames.chunk_by(|a, b| a.steps[side].is_down == b.steps[side].is_down) {
        let slip = |frame: &Frame| frame.steps[side].slip.length();
        let drag: f32 = run
            .iter()
            .filter(|frame| frame.heights[side] < 0.7 * low)
            .map(slip)
            .sum();
        let whole: f32 = run.iter().map(slip).sum();
        // A stride skims the floor too as it leaves and lands.
        if !run[0].steps[side].is_down && drag > (LONGEST_DRAG * leg).max(0.5 * whole) {
            let mut gone = 0.0;
            for (frame, (_, lift)) in run.iter().zip(&mut lifts[start..]) {
                gone += slip(frame);
                let share = (gone.min(whole - gone) / (TAKE_OFF * leg)).clamp(0.0, 1.0);
                *lift = (CLEARANCE * low * share * (2.0 - share) - frame.heights[side]).max(0.0)
                    * share;
            }
        }
        start += run.len();
    }
    for (own, lift) in moves.iter_mut().zip(eased(&lifts, LIFTING_TIME, loops)) {
        own.y += lift;
    }
    moves
}

/// How far a leg may be stretched: nearly straight, or as far as it is.
fn reach(rig: &Rig, side: usize, [thigh, ankle]: [Vec3; 2]) -> f32 {
    let [hip, knee, foot] = rig.figure.points(&rig.stance.pose, LEGS[side]);
    thigh
        .distance(ankle)
        .max(0.995 * (hip.distance(knee) + knee.distance(foot)))
}

/// How far the hips must sink in each frame for both legs to reach, eased in and out.
fn sinks(rig: &Rig, frames: &[Frame], moves: &[Vec<Vec3>; 2], loops: bool) -> Vec<f32> {
    let leg = rig.leg_length;
    let needed = |(index, frame): (usize, &Frame)| {
        let of_leg = |side: usize| {
            let [thigh, ankle] = frame.legs[side];
            let way = thigh - ankle - moves[side][index];
            let reach = reach(rig, side, frame.legs[side]);
            let height = (reach * reach - way.with_y(0.0).length_squared())
                .max(0.0)
                .sqrt();
            (way.y - height) * f32::from(frame.steps[side].is_down)
        };
        let sink = of_leg(0).max(of_leg(1)).min(DEEPEST_SINK * leg);
        (frame.time, if sink > 0.002 * leg { sink } else { 0.0 })
    };
    eased(
        &Vec::from_iter(frames.iter().enumerate().map(needed)),
        SINKING_TIME,
        loops,
    )
}

/// At each time at least the amount that is needed then, rising to it and falling from it over so many `seconds`.
fn eased(needs: &[(f32, f32)], seconds: f32, loops: bool) -> Vec<f32> {
    let duration = needs[needs.len() - 1].0;
    let laps: &[f32] = if loops {
        &[-duration, 0.0, duration]
    } else {
        &[0.0]
    };
    let around = |time: f32| {
        let from = needs.partition_point(|need| need.0 < time - seconds);
        let near = needs[from..]
            .iter()
            .take_while(|need| need.0 < time + seconds)
            .take(1024);
        let bell = |gap: f32| (1.0 - gap * gap) * (1.0 - gap * gap);
        near.map(|&(at, amount)| amount * bell((at - time) / seconds))
            .fold(0.0, f32::max)
    };
    let at = |&(time, _): &(f32, f32)| {
        laps.iter()
            .map(|lap| around(time + lap))
            .fold(0.0, f32::max)
    };
    needs.iter().map(at).collect()
}

/// The posture with its body sunk, and each ankle moved. One that its leg cannot reach falls short along the floor, and is not lifted.
fn reached(rig: &Rig, before: &Posture, moves: [Vec3; 2], sink: f32) -> Posture {
    let mut after = before.clone();
    after.shift(Vec3::NEG_Y * sink);
    for side in SIDES {
        let leg @ [thigh, shin, ankle] = rig.figure.limb(LEGS[side]);
        let top = after.positions[thigh];
        let way = before.positions[ankle] + moves[side] - top;
        let reach = reach(
            rig,
            side,
            [thigh, ankle].map(|joint| before.positions[joint]),
        );
        let level = way
            .with_y(0.0)
            .clamp_length_max((reach * reach - way.y * way.y).max(0.0).sqrt());
        after.reach(leg, top + level.with_y(way.y), Vec3::Z);
        let turn = |joint: usize| -> Quat { after.turns[joint] * before.turns[joint].conjugate() };
        let knee = top + turn(thigh) * (before.positions[shin] - before.positions[thigh]);
        let shift = knee + turn(shin) * (before.positions[ankle] - before.positions[shin])
            - after.positions[ankle];
        after.positions[shin] = knee;
        rig.figure
            .foot(side)
            .for_each(|joint| after.positions[joint] += shift);
    }
    after
}
