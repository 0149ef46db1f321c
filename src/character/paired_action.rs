//! Two characters' actions on one clock: where each must stand, and where they touch.

use std::f32::consts::PI;

use glam::{Affine3A, DAffine3, DVec3, Quat, Vec3};

use super::instance::Character;
use super::limbs::Limb;
use super::meeting::{Meeting, POINTS, Part};
use super::rehearsal::Rehearsal;
use super::socket::Socket;
use crate::anatomy::geometry::greatest;
use crate::animator::{Action, ActionOptions, EventId};
use crate::error::{Error, find_name, require};
use crate::math::Transform;
use crate::math::level::{heading_of, yaw};
use crate::rigging::options::setters;
use crate::snapshot::Plain;

const PLACE: &str = "the paired action";
/// In seconds, the least that lining up takes.
const LINING_UP: f32 = 0.25;
/// A limb is comfortable up to this share of its length, and stretching it further counts so many times as much as moving it.
const STRETCH: [f32; 2] = [0.9, 8.0];

/// What two characters [play together](Character::pair). Each clip is made at the origin, facing the front.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PairedAction<'a> {
    /// Each one's [declared action](crate::animator::GraphBuilder::action), which plays once. The second is timed to last as long as the first.
    pub actions: [&'a str; 2],
    /// The first action's [window](crate::animator::Motion::window) in which they touch.
    pub window: &'a str,
    /// What of each touches: a [limb](super::CharacterBuilder::limb), which reaches for the other, or else a socket, which does not.
    pub touching: [&'a str; 2],
    /// In radians, how far the second faces to the left of the first. The default is pi, which is face to face.
    pub turn: f32,
    /// The share of the way to their marks that the first goes, from 0 to 1. The default is a half.
    pub approach: f32,
}

impl<'a> PairedAction<'a> {
    /// Face to face, and halfway.
    pub fn new(actions: [&'a str; 2], window: &'a str, touching: [&'a str; 2]) -> Self {
        Self {
            actions,
            window,
            touching,
            turn: PI,
            approach: 0.5,
        }
    }
}

setters!(PairedAction<'_> {
    with_turn => turn: f32,
    with_approach => approach: f32,
});

/// What one of the two would do alone. Places are from where it stands when it is lined up, to its scale.
struct Solo {
    action: Action,
    options: ActionOptions,
    limb: Option<usize>,
    /// Where it is now.
    start: Affine3A,
    /// That of its body.
    front: f32,
    path: [Vec3; POINTS],
    /// The mean place of its limb's first joint, and the limb's length.
    shoulder: Vec3,
    length: f32,
}

impl Character {
    /// Plays an action on this character and one on the `other`, in step. Until the window opens, both are moved and turned so that
    /// they line up whatever their sizes. While it is open, their limbs follow one path, with the help of their trunks.
    /// Neither is [steered](Self::steer) until its action ends. Give both the same steps from now on.
    ///
    /// # Errors
    /// If a name is wrong, a number is out of range, or an action has no length or plays backwards. Nothing has then changed.
    pub fn pair(&mut self, other: &mut Self, paired: PairedAction<'_>) -> Result<(), Error> {
        let mut both = [self, other];
        let (solos, parts) = stage(&mut both, paired)?;
        for ((character, solo), part) in both.into_iter().zip(solos).zip(parts) {
            character
                .animator_mut()
                .play_action(&solo.action, solo.options)?;
            let meeting = Meeting {
                action: solo.action.event_id(solo.action.name())?,
                part,
            };
            **character.controls.meeting.get_or_insert_default() = Some(meeting);
        }
        Ok(())
    }

    /// The placements from which [`pair`](Self::pair) would not need to move the two. Walk them there first if they are far apart.
    ///
    /// # Errors
    /// As for `pair`.
    pub fn marks(
        &mut self,
        other: &mut Self,
        paired: PairedAction<'_>,
    ) -> Result<[Transform; 2], Error> {
        let mut both = [self, other];
        let (solos, parts) = stage(&mut both, paired)?;
        Ok([0, 1].map(|index| Transform {
            scale: both[index].placement().scale,
            ..Transform::from_affine(parts[index].mark.as_affine3a() * solos[index].start)
        }))
    }

    /// Starts an action in its rehearsal, and gives the action's length in seconds of playback.
    fn rehearse(
        &mut self,
        action: &Action,
        options: ActionOptions,
    ) -> Result<(&mut Rehearsal, f32), Error> {
        let rehearsal = Rehearsal::of(&self.animator, &mut self.controls.rehearsal);
        rehearsal.animator.play_action(action, options)?;
        let progress = rehearsal
            .animator
            .action_progress(action.event_id(action.name())?);
        let reason = format_args!(
            "{:?} has no length, or does not play forwards",
            action.name()
        );
        Ok((
            rehearsal,
            progress.ok_or_else(|| Error::invalid(PLACE, reason))?.1,
        ))
    }
}

fn stage(
    both: &mut [&mut Character; 2],
    paired: PairedAction<'_>,
) -> Result<([Solo; 2], [Part; 2]), Error> {
    require!(paired.turn.is_finite(), PLACE, "its turn is not finite");
    require!(
        (0.0..=1.0).contains(&paired.approach),
        PLACE,
        "its approach must be from 0 to 1"
    );
    let [first, second] =
        [0, 1].map(|index| both[index].animator.graph().action(paired.actions[index]));
    let (actions, speeds) = (
        [first?, second?],
        both.each_ref().map(|own| own.animator.speed()),
    );
    let mut options = actions.each_ref().map(|own| ActionOptions {
        start: None,
        ..own.options()
    });
    let other_duration = both[1].rehearse(&actions[1], options[1])?.1;
    let window: EventId = actions[0].event_id(paired.window)?;
    let (rehearsal, duration) = both[0].rehearse(&actions[0], options[0])?;
    let edges = rehearsal.animator.window_ahead(window);
    let edges = edges.ok_or_else(|| {
        Error::invalid(
            PLACE,
            format_args!(
                "{:?} is no window of {:?}",
                paired.window, paired.actions[0]
            ),
        )
    })?;
    // In a pause, their speeds say nothing.
    options[1].speed *= other_duration / duration
        * Some(speeds[0] / speeds[1])
            .filter(|own| own.is_normal())
            .unwrap_or(1.0);
    let timing = Part {
        window: edges.map(|seconds| (seconds / duration).min(1.0)),
        lined_up: (edges[0].max(LINING_UP) / duration).min(1.0),
        ..Part::default()
    };
    let [first, second] = [0, 1].map(|index| {
        Solo::new(
            both[index],
            &actions[index],
            options[index],
            paired.touching[index],
            &timing,
        )
    });
    let solos = [first?, second?];
    let marks = marks(both, &solos, paired);
    // From here on, all is from the first's mark.
    let to_first = [
        Affine3A::IDENTITY,
        (marks[0].inverse() * marks[1]).as_affine3a(),
    ];
    let path = shared_path(&solos, to_first);
    let mut parts = [0, 1].map(|index| Part {
        path: path.map(|point| to_first[index].inverse().transform_point3(point)),
        mark: marks[index],
        limb: solos[index].limb,
        ..timing
    });
    require!(
        parts.iter_mut().all(Part::is_sound),
        PLACE,
        "a character's scale or pose is not finite"
    );
    Ok((solos, parts))
}

impl Solo {
    fn new(
        character: &mut Character,
        action: &Action,
        options: ActionOptions,
        touching: &str,
        timing: &Part,
    ) -> Result<Self, Error> {
        let (definition, scale) = (character.definition.clone(), character.placement().scale);
        let (limbs, sockets) = (&definition.0.limbs.all, &definition.0.sockets);
        let index = find_name(
            "limb or socket",
            touching,
            definition.limbs().chain(definition.sockets()),
        )?;
        let limb: Option<&Limb> = limbs.get(index);
        let end: &Socket = limb.map_or_else(|| &sockets[index - limbs.len()], |own| &own.end);

        let unmoved = Transform {
            scale,
            ..Transform::IDENTITY
        };
        let ((rehearsal, duration), mut place) = (character.rehearse(action, options)?, unmoved);
        rehearsal
            .play_on(timing.lined_up * duration)
            .apply(&mut place);
        let start =
            Affine3A::from_rotation_translation(place.rotation, place.translation).inverse();

        let ((rehearsal, _), mut place) = (character.rehearse(action, options)?, unmoved);
        let ([opens, closes], mut shoulder) =
            (timing.window.map(|share| share * duration), Vec3::ZERO);
        let path = std::array::from_fn(|point| {
            rehearsal
                .play_on(if point == 0 {
                    opens
                } else {
                    (closes - opens) / (POINTS - 1) as f32
                })
                .apply(&mut place);
            let (pose, to_mark) = (rehearsal.pose(), start * place);
            shoulder += to_mark
                .transform_point3(pose.model_position(limb.map_or(end.node, Limb::root)))
                / POINTS as f32;
            (to_mark * end.in_model_space(pose)).translation.into()
        });
        Ok(Self {
            action: action.clone(),
            limb: limb.map(|_| index),
            front: heading_of(definition.graph().forward() * scale),
            length: limb.map_or(0.0, |own| own.length * scale.y.abs()),
            options,
            start,
            path,
            shoulder,
        })
    }
}

fn mean(path: &[Vec3; POINTS]) -> Vec3 {
    path.iter().sum::<Vec3>() / POINTS as f32
}

/// They stand so that, seen from above, their paths have one middle, and they come from the sides that they are on now.
fn marks(both: &[&mut Character; 2], solos: &[Solo; 2], paired: PairedAction<'_>) -> [DAffine3; 2] {
    let on_stage = [0, 1].map(|index| {
        let turn = yaw([0.0, paired.turn][index] - solos[index].front);
        Affine3A::from_rotation_translation(turn, -(turn * mean(&solos[index].path)).with_y(0.0))
    });
    let starts = [0, 1].map(|index| on_stage[index] * solos[index].start);
    let [first, second] = starts.map(|own| Vec3::from(own.translation).with_y(0.0));
    let positions = both.each_ref().map(|own| own.position());
    let [staged, real] = [
        second - first,
        (positions[1] - positions[0]).as_vec3().with_y(0.0),
    ];
    let turn: Quat = yaw(
        if staged.length() > 1e-4 && real.length() > 0.05 * staged.length() {
            heading_of(real) - heading_of(staged)
        } else {
            heading_of(both[0].placement().rotation * Vec3::Z)
                - heading_of(starts[0].matrix3.z_axis.into())
        },
    );
    let middle = positions[0].lerp(positions[1], paired.approach.into())
        - (turn * first.lerp(second, paired.approach)).as_dvec3();
    [0, 1].map(|index| {
        let height = positions[index].y - f64::from(solos[index].start.translation.y);
        DAffine3::from_translation(DVec3 {
            y: height,
            ..middle
        }) * (Affine3A::from_quat(turn) * on_stage[index]).as_daffine3()
    })
}

/// It lies between their own, at the height that is easiest for both together.
fn shared_path(solos: &[Solo; 2], to_first: [Affine3A; 2]) -> [Vec3; POINTS] {
    let paths = [0, 1].map(|index| {
        solos[index]
            .path
            .map(|point| to_first[index].transform_point3(point))
    });
    let middles = paths.each_ref().map(mean);
    let effort = |share: f32| {
        let point = middles[0].lerp(middles[1], share);
        let own = |index: usize| {
            let Solo {
                shoulder, length, ..
            } = solos[index];
            let stretch = (point.distance(to_first[index].transform_point3(shoulder)) / length
                - STRETCH[0])
                .max(0.0);
            point.distance_squared(middles[index]) / (length * length)
                + STRETCH[1] * stretch * stretch
        };
        own(0) + own(1)
    };
    let share = match solos.each_ref().map(|own| own.limb.is_some()) {
        [true, true] => greatest((0..=32_u8).map(|step| f32::from(step) / 32.0), |share| {
            -effort(share)
        })
        .unwrap_or(0.5),
        [is_reaching, _] => f32::from(is_reaching),
    };
    std::array::from_fn(|point| paths[0][point].lerp(paths[1][point], share))
}
