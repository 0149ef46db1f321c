//! Looking over a rig's bones for what would make its clips wrong.

use super::bones::{self, ARMS, HEAD, LEGS, LIMBS, SIDES};
use super::detect::Given;
use super::doubt::Doubt;
use super::geometry::{Segment, degrees_between, mismatch, position_of};
use super::name_hints::BodyPart;
use super::poses;
use super::rig::Rig;
use super::stance::{StanceSource, standing_fault};
use super::survey::Survey;

const GIVE_THE_BONE: &str = "if that is the wrong joint, name the right one in a bone map";
const GIVE_A_STANCE: &str = "give a stance in a bone map: a frame in which it stands straight";
const FRAMES: usize = 60;

pub(crate) struct Review<'a> {
    pub survey: &'a Survey<'a>,
    pub rig: &'a Rig,
    pub given: &'a Given,
}

impl Review<'_> {
    /// `rivals` are bones with another node that fits, and `remote` is skin far from any bone.
    pub fn doubts(&self, rivals: &[(usize, usize)], remote: &[usize]) -> Vec<Doubt> {
        let mut doubts = Vec::from_iter(self.stance());
        doubts.extend(rivals.iter().map(|&(bone, rival)| {
            let chosen = self.name_of(bone);
            let rival = self.name(rival);
            let message = format!(
                "{chosen:?} was chosen by its place alone, and {rival:?} fits nearly as well"
            );
            Doubt::new(Some(bone), message, GIVE_THE_BONE)
        }));
        if self.rig.figure.nodes[HEAD].is_none() && !self.given.absent[HEAD] {
            let message = "no joint was found, so the head moves with the chest";
            doubts.push(Doubt::new(
                Some(HEAD),
                message,
                "name its joint in a bone map, or null if it has none",
            ));
        }
        doubts.extend(self.uneven_scale());
        match self.crossed_sides() {
            Some(crossed) => doubts.push(crossed),
            None => doubts.extend(
                [ARMS, LEGS]
                    .into_iter()
                    .filter_map(|limbs| self.proportions(limbs))
                    .chain(self.misnamed_sides()),
            ),
        }
        doubts.extend(self.bones_without_skin());
        doubts.extend(self.hinges());
        doubts.extend(remote.first().map(|&node| {
            let message = format!(
                "{} joints with skin, such as {:?}, hang from no bone and are far from any; they follow the nearest",
                remote.len(),
                self.name(node)
            );
            Doubt::new(None, message, "parent them to the bone that should carry them")
        }));
        doubts
    }

    fn name(&self, node: usize) -> &str {
        self.survey.skeleton.name(node)
    }

    fn name_of(&self, bone: usize) -> &str {
        self.name(self.rig.figure.required(bone))
    }

    fn stance(&self) -> Option<Doubt> {
        let Rig { figure, stance, .. } = self.rig;
        if stance.source == StanceSource::Motion {
            let message = "it has no skin and does not rest standing, so its stance was worked out \
                from its bones and motion, and its back, shoulders and wrists may be some degrees off";
            return Some(Doubt::new(None, message, GIVE_A_STANCE));
        }
        let message = format!(
            "it does not stand upright: {}",
            standing_fault(figure, &stance.pose)?
        );
        let remedy = "if it has two legs, export it with y up, or give a stance in a bone map";
        Some(Doubt::new(None, message, remedy))
    }

    fn uneven_scale(&self) -> Option<Doubt> {
        let mut above = self.survey.skeleton.ancestors(self.rig.figure.hips());
        let node = above.find(|&node| {
            let scale = self.survey.skeleton.rest(node).scale.abs();
            scale.max_element() > 1.05 * scale.min_element()
        })?;
        let message = format!(
            "{:?} is scaled unevenly, so limbs stretch as they turn",
            self.name(node)
        );
        Some(Doubt::new(
            None,
            message,
            "apply its scale before exporting",
        ))
    }

    /// The feet show which side is the left.
    fn crossed_sides(&self) -> Option<Doubt> {
        let Rig {
            figure,
            stance,
            leg_length,
            ..
        } = self.rig;
        let ahead = |side: usize| {
            Some(
                stance.at(figure.foot(side).nth(1)?).z
                    - figure.points(&stance.pose, LEGS[side])[2].z,
            )
        };
        let faces_back = SIDES.into_iter().filter_map(ahead).sum::<f32>() < -0.08 * leg_length;
        let is_crossed = |&bone: &usize| {
            let pair = figure.nodes[bone].zip(figure.nodes[bones::opposite(bone)]);
            pair.is_some_and(|(left, right)| (stance.at(left).x < stance.at(right).x) != faces_back)
        };
        let mut crossed = (0..bones::COUNT)
            .filter(|&bone| bone < bones::opposite(bone))
            .filter(is_crossed);
        let bone = crossed.next()?;
        let others = crossed.count();
        let more = if others > 0 {
            format!(", and so do {others} more of the left's bones")
        } else {
            String::new()
        };
        let message = format!(
            "{:?} seems to be on the character's right{more}",
            self.name_of(bone)
        );
        Some(Doubt::new(
            Some(bone),
            message,
            "swap the sides in a bone map",
        ))
    }

    fn misnamed_sides(&self) -> Option<Doubt> {
        let is_misnamed =
            |&bone: &usize| self.survey.hints[self.rig.figure.required(bone)].side == Some(1);
        let bone = [ARMS[0][0], LEGS[0][0]]
            .into_iter()
            .filter(|&bone| self.given.nodes[bone].is_none())
            .find(is_misnamed)?;
        let message = format!(
            "{:?} is named as the right, but is on the left of where the feet point",
            self.name_of(bone)
        );
        Some(Doubt::new(
            Some(bone),
            message,
            "check whether the rig was mirrored, and give its sides in a bone map",
        ))
    }

    fn proportions(&self, limbs: [[usize; 3]; 2]) -> Option<Doubt> {
        let lengths = limbs.map(|limb| {
            let [upper, lower, end] = self.rig.figure.points(&self.rig.stance.pose, limb);
            [upper.distance(lower), lower.distance(end)]
        });
        for place in [0, 1] {
            if mismatch(lengths[0][place], lengths[1][place]) > 0.2 {
                let bone = limbs[0][place];
                let ratio = lengths[0][place] / lengths[1][place];
                let opposite = self.name_of(limbs[1][place]);
                let message = format!(
                    "{:?} is {ratio:.2} times as long as {opposite:?}",
                    self.name_of(bone)
                );
                return Some(Doubt::new(Some(bone), message, GIVE_THE_BONE));
            }
        }
        let [upper, lower] = lengths[0];
        let hinge = self.survey.hints[self.rig.figure.required(limbs[0][1])].part;
        let is_named = matches!(hinge, Some(BodyPart::LowerArm | BodyPart::LowerLeg));
        (mismatch(upper, lower) > if is_named { 1.4 } else { 0.9 }).then(|| {
            let bone = limbs[0][1];
            let message = format!(
                "{:?} is {:.0}% of the way along its limb",
                self.name_of(bone),
                100.0 * upper / (upper + lower)
            );
            Doubt::new(Some(bone), message, GIVE_THE_BONE)
        })
    }

    fn bones_without_skin(&self) -> impl Iterator<Item = Doubt> {
        let moves_nothing = |&bone: &usize| {
            self.rig.figure.nodes[bone].is_some_and(|node| {
                let is_followed = self.rig.followers.iter().any(|link| link.carrier == node);
                self.survey.has_flesh && !self.survey.bears_flesh[node] && !is_followed
            })
        };
        let bones = LIMBS
            .into_iter()
            .flat_map(|limb| [limb[0], limb[1]])
            .chain([bones::HIPS, HEAD]);
        bones.filter(moves_nothing).map(|bone| {
            Doubt::new(
                Some(bone),
                format!("{:?} moves no vertex", self.name_of(bone)),
                GIVE_THE_BONE,
            )
        })
    }

    /// The rig's own clips show where its limbs really bend, and which way.
    fn hinges(&self) -> Vec<Doubt> {
        let figure = &self.rig.figure;
        let skeleton = self.survey.skeleton;
        let mut doubts = Vec::new();
        let mut knees_forward = 0.0;
        let mut frames = 0.0;
        for pose in poses::frames(&self.rig.model, FRAMES) {
            for bones in LIMBS.iter().flat_map(|limb| limb.windows(2)) {
                let [start, end] = [bones[0], bones[1]].map(|bone| figure.required(bone));
                let line = Segment::new(position_of(pose[start]), position_of(pose[end]));
                let bend = |node: usize| {
                    let place = position_of(pose[node]);
                    let is_inside = (0.25..0.7).contains(&line.along(place));
                    if is_inside {
                        degrees_between(place - line.start, line.end - place)
                    } else {
                        0.0
                    }
                };
                let hinge = skeleton
                    .path_below(start, end)
                    .into_iter()
                    .find(|&node| bend(node) > 35.0);
                let is_new = !doubts
                    .iter()
                    .any(|doubt: &Doubt| doubt.bone() == Some(bones::name(bones[0])));
                doubts.extend(hinge.filter(|_| is_new).map(|hinge| {
                    let message = format!(
                        "the clips bend this bone at {:?}, which is taken for a twist joint",
                        self.name(hinge)
                    );
                    Doubt::new(
                        Some(bones[0]),
                        message,
                        "if that is the elbow, knee, wrist or ankle, name it in a bone map",
                    )
                }));
            }
            let left = figure.across(&pose, LEGS).normalize_or_zero();
            for side in SIDES {
                let [hip, knee, ankle] = figure.points(&pose, LEGS[side]);
                knees_forward += (knee - hip)
                    .normalize_or_zero()
                    .cross((ankle - knee).normalize_or_zero())
                    .dot(left);
                frames += 1.0;
            }
        }
        if knees_forward < -0.15 * frames {
            let remedy =
                "unless it is built so, left and right are swapped: swap them in a bone map";
            doubts.push(Doubt::new(
                Some(LEGS[0][1]),
                "the clips bend the knees backwards",
                remedy,
            ));
        }
        doubts
    }
}
