//! The arms and legs that a character puts on targets.

use glam::{FloatExt, Quat, Vec3};

use super::set_up::{Entry, FullBodySetUp, LimbSetUp};
use super::socket::Socket;
use crate::anatomy::NodeNames;
use crate::anatomy::geometry::rotation_of;
use crate::animator::CurveId;
use crate::error::{Error, find_name, require};
use crate::math::Transform;
use crate::pose::Pose;
use crate::rigging::full_body::Manner;
use crate::rigging::kernels::fold::softened;
use crate::rigging::{FullBody, Goal, TwoBone};
use crate::snapshot::Fingerprint;

/// Shares of its length: from which a limb that holds a prop draws the prop nearer, and beyond which it is never stretched.
const HOLDING: [f32; 2] = [0.95, 0.98];
/// Each draws the prop nearer again, if the hand that carries it could not follow all the way.
const DRAWS: usize = 3;

pub(super) struct Limbs {
    pub all: Vec<Limb>,
    solver: FullBody,
    /// Whether the trunk helps them, and joints keep to their limits.
    is_whole: bool,
}

pub(super) struct Limb {
    /// It has the limb's name.
    pub end: Socket,
    /// From the shoulder or the hip to the hand or the foot. Of a part of the trunk, it is only that.
    joints: Vec<usize>,
    /// At rest, along its bones and on to its end.
    pub length: f32,
    holds: Option<Socket>,
    /// What its weight follows.
    pub weight: Option<CurveId>,
}

/// Where a limb's end is to go.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    pub position: Vec3,
    pub rotation: Option<Quat>,
    pub weight: f32,
}

impl Reach {
    /// This, as far as its weight goes, and for the rest `below`.
    pub fn over(self, below: Self) -> Self {
        let weight = self.weight + (1.0 - self.weight) * below.weight;
        match self.weight {
            0.0 => below,
            _ if below.weight == 0.0 => self,
            own => Self {
                position: below.position.lerp(self.position, own / weight),
                rotation: self.rotation.or(below.rotation),
                weight,
            },
        }
    }
}

impl Limbs {
    /// No limb may be called one of the `taken` names.
    pub fn new(
        names: &NodeNames,
        sockets: &[Socket],
        limbs: Vec<(String, Entry<LimbSetUp>)>,
        full_body: Option<Entry<FullBodySetUp>>,
        taken: &[&str],
    ) -> Result<Self, Error> {
        let anatomy = (!limbs.is_empty())
            .then(|| names.anatomy("").ok())
            .flatten();
        let mut own = Self {
            is_whole: full_body.is_some(),
            solver: match full_body {
                Some(entry) => entry.check(|set_up| whole_body(names, set_up))?,
                None => anatomy.map_or_else(
                    || FullBody::without_trunk(names.body().skeleton()),
                    FullBody::new,
                ),
            },
            all: Vec::new(),
        };
        for (name, entry) in limbs {
            let place = format!("the limb {name:?}");
            let is_taken = taken.contains(&name.as_str()) || own.names().any(|other| other == name);
            entry.check(|set_up| {
                require!(!is_taken, place, "another solver has its name");
                own.add(names, sockets, name, set_up, &place)
            })?;
        }
        Ok(own)
    }

    fn add(
        &mut self,
        names: &NodeNames,
        sockets: &[Socket],
        name: String,
        set_up: LimbSetUp,
        place: &str,
    ) -> Result<(), Error> {
        let skeleton = names.body().skeleton();
        let end = match sockets
            .iter()
            .find(|own| set_up.end.name() == Some(&own.name))
        {
            Some(socket) => Socket {
                name,
                ..socket.clone()
            },
            None => Socket::new(name, names, &set_up.end, Transform::IDENTITY, place)?,
        };
        if self.solver.limb_of(end.node).is_none() {
            match TwoBone::ending_at(skeleton, end.node)
                .and_then(|limb| self.solver.clone().with_limb(&limb))
            {
                Ok(solver) => self.solver = solver,
                Err(error) if !self.solver.is_on_trunk(end.node) => return Err(error),
                Err(_) => {
                    require!(
                        self.is_whole,
                        place,
                        "{:?} is on the trunk, which only `full_body` moves",
                        skeleton.name(end.node)
                    );
                }
            }
        }
        let joints: Vec<usize> = self
            .solver
            .limb_of(end.node)
            .map_or(vec![end.node], Iterator::collect);
        let find =
            |name: String| find_name("socket", &name, sockets.iter().map(|own| own.name.as_str()));
        let holds = set_up
            .holds
            .map(find)
            .transpose()?
            .map(|index| sockets[index].clone());
        if let Some(socket) = &holds {
            require!(
                joints.len() > 1,
                place,
                "only an arm or a leg can hold a socket"
            );
            require!(
                !skeleton.is_within(socket.node, joints[0]),
                place,
                "it carries the socket {:?} itself",
                socket.name
            );
        }
        let rest = Pose::new(skeleton);
        let points = joints.iter().map(|&joint| rest.model_position(joint));
        let points = Vec::from_iter(points.chain([end.in_model_space(&rest).translation.into()]));
        let length = points
            .array_windows()
            .map(|&[a, b]| a.distance(b))
            .sum::<f32>();
        self.all.push(Limb {
            length: if joints.len() > 1 {
                length
            } else {
                self.solver.size()
            },
            weight: None,
            end,
            joints,
            holds,
        });
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.all.iter().map(|limb| limb.end.name.as_str())
    }

    /// `reach_of` gives a limb's in model space, and whether the trunk is to help it in any case.
    pub fn reach(
        &self,
        pose: &mut Pose,
        gaze: Option<Vec3>,
        reach_of: impl Fn(usize) -> (Reach, bool),
    ) {
        for is_whole in [true, false] {
            let mut goals = self.all.iter().enumerate().filter_map(|(index, limb)| {
                let (reach, is_helped) = reach_of(index);
                ((self.is_whole || is_helped) == is_whole).then(|| limb.goal(reach))
            });
            self.solver
                .solve_in(Manner { is_whole, gaze }, pose, &mut goals);
        }
    }

    /// Puts each limb that holds a socket there. `weight_of` gives a limb's own, and `busy` how far it reaches elsewhere.
    pub fn hold(
        &self,
        pose: &mut Pose,
        weight_of: impl Fn(&Limb) -> f32,
        busy: impl Fn(usize) -> f32,
    ) {
        let solve = |pose: &mut Pose, goal: Goal| {
            _ = self
                .solver
                .solve_in(Manner::default(), pose, &mut [goal].into_iter())
        };
        for (limb, socket) in self
            .all
            .iter()
            .filter_map(|limb| Some((limb, limb.holds.as_ref()?)))
        {
            let alike = (0..self.all.len()).filter(|&other| self.all[other].joints == limb.joints);
            let weight = weight_of(limb) * (1.0 - alike.map(&busy).fold(0.0, f32::max));
            if weight == 0.0 {
                continue;
            }
            let on_socket = |pose: &Pose| {
                let frame = socket.in_model_space(pose);
                Reach {
                    position: frame.translation.into(),
                    rotation: Some(rotation_of(frame)),
                    weight,
                }
            };
            if let Some(hand) = self.solver.limb_of(socket.node).and_then(Iterator::last) {
                let (before, (way, length)) = (
                    pose.model_transform(hand),
                    limb.stretch(pose, on_socket(pose)),
                );
                let longest = way.length().lerp(
                    softened(way.length(), HOLDING[0] * length, HOLDING[1] * length),
                    weight,
                );
                let mut excess = way - way.clamp_length_max(longest);
                for _ in 0..DRAWS {
                    if excess.length() > 1e-4 * length {
                        solve(
                            pose,
                            Goal::new(hand, pose.model_position(hand) - excess)
                                .with_rotation(rotation_of(before)),
                        );
                        let (way, _) = limb.stretch(pose, on_socket(pose));
                        excess = way - way.clamp_length_max(longest);
                    }
                }
            }
            solve(pose, limb.goal(on_socket(pose)));
        }
    }

    pub fn add_to(&self, hash: &mut Fingerprint) {
        self.solver.add_to(hash.flag(self.is_whole));
        for limb in &self.all {
            limb.end
                .add_to(hash.whole(limb.weight.map_or(0, |curve| curve.0)));
            limb.holds.iter().for_each(|socket| socket.add_to(hash));
        }
    }
}

impl Limb {
    /// Its first joint.
    pub fn root(&self) -> usize {
        self.joints[0]
    }

    fn goal(&self, reach: Reach) -> Goal {
        Goal {
            offset: self.end.on_node,
            rotation: reach.rotation,
            weight: reach.weight,
            ..Goal::new(self.end.node, reach.position)
        }
    }

    /// The way from its first joint to where its last must be, and the length of its bones.
    fn stretch(&self, pose: &Pose, reach: Reach) -> (Vec3, f32) {
        let (end, last) = (
            self.end.in_model_space(pose),
            pose.model_position(self.joints[self.joints.len() - 1]),
        );
        let turn = reach
            .rotation
            .map_or(Quat::IDENTITY, |own| own * rotation_of(end).conjugate());
        let bones = self
            .joints
            .array_windows()
            .map(|&[a, b]| pose.model_position(a).distance(pose.model_position(b)));
        (
            reach.position + turn * (last - Vec3::from(end.translation))
                - pose.model_position(self.root()),
            bones.sum(),
        )
    }
}

fn whole_body(names: &NodeNames, set_up: FullBodySetUp) -> Result<FullBody, Error> {
    const PLACE: &str = "full_body";
    let mut solver = FullBody::new(names.anatomy(PLACE)?);
    for entry in set_up.stiffnesses {
        solver = entry.check(|(joint, stiffness)| {
            solver.with_stiffness(names.node(&joint, PLACE)?, stiffness)
        })?;
    }
    for entry in set_up.limits {
        solver =
            entry.check(|(joint, limit)| solver.with_limit(names.node(&joint, PLACE)?, limit))?;
    }
    Ok(solver)
}
