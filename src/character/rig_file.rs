//! A graph file as a character's graph and set-up.

use glam::{Quat, Vec3};

use super::set_up::{Entry, FullBodySetUp, Legs, LimbSetUp, SetUp};
use crate::anatomy::NodeNames;
use crate::animator::GraphBuilder;
use crate::detail::Tier;
use crate::documents::{
    CapsuleEnd, ColliderEntry, FeetEntry, FullBodyEntry, GraphFile, LimbEntry, LookEntry,
    NodeEntry, OneOrMore, RigEntry, Scope, ShortOr, SocketEntry, SpringEntry, TierEntry,
};
use crate::error::{Error, Origin};
use crate::locomotion::SteeringOptions;
use crate::math::Transform;
use crate::pose::Pose;
use crate::rigging::{
    Collider, FootLockOptions, FootOptions, JointLimit, SpringChain, SpringOptions,
};

/// A file without layers has a state for each clip.
pub(super) fn read_graph(file: &GraphFile, builder: GraphBuilder) -> Result<GraphBuilder, Error> {
    let has_layers = !Scope::of(file).merged()?.layers.is_empty();
    let builder = builder.file(file)?;
    Ok(if has_layers {
        builder
    } else {
        builder.state_for_each_clip()
    })
}

pub(super) fn read_set_up(file: &GraphFile, names: &NodeNames) -> Result<SetUp, Error> {
    let rigs = Scope::of(file).merged()?.rigs;
    rigs.iter().try_fold(SetUp::default(), |below, rig| {
        Ok(read_rig(rig.entry, &rig.origin, names)?.over(below))
    })
}

fn read_rig(rig: &RigEntry, origin: &Origin, names: &NodeNames) -> Result<SetUp, Error> {
    let mut own = SetUp::default();
    let mut weights = Vec::new();
    let mut weigh = |solver: &str, signal: &Option<String>, origin: &Origin| {
        let entry = |value: String| {
            (
                solver.to_owned(),
                Entry {
                    value,
                    origin: origin.key("weight_from"),
                },
            )
        };
        weights.extend(signal.clone().map(entry));
    };
    if let Some(entry) = &rig.feet {
        let origin = origin.key("feet");
        let value = match entry {
            ShortOr::Short(false) => Legs::None,
            ShortOr::Short(true) => Legs::Found,
            ShortOr::Full(feet) => {
                weigh("feet", &feet.weight_from, &origin);
                own.foot_options = Some(foot_options(feet));
                feet.ankles.as_ref().map_or(Legs::Found, |ankles| {
                    Legs::EndingAt(ankles.iter().map(Into::into).collect())
                })
            }
        };
        own.legs = Some(Entry { value, origin });
    }
    own.steering = rig.steering.as_ref().map(|entry| {
        let usual = SteeringOptions::default();
        let value = SteeringOptions {
            response: entry.response.unwrap_or(usual.response),
            turn_response: entry.turn_response.unwrap_or(usual.turn_response),
            lean: entry.lean.unwrap_or(usual.lean),
            leash: entry.leash.unwrap_or(usual.leash),
        };
        Entry {
            value,
            origin: origin.key("steering"),
        }
    });
    if let Some(entry) = &rig.look_at {
        let (look, origin) = (
            entry.full(|&limit| LookEntry::new(limit)),
            origin.key("look_at"),
        );
        weigh("look_at", &look.weight_from, &origin);
        own.look_limit = Some(Entry {
            value: look.limit,
            origin,
        });
    }
    for (name, entry, origin) in rig.limbs.sorted(&origin.key("limbs")) {
        let limb = entry.full(|end| LimbEntry::new(end.clone()));
        weigh(name, &limb.weight_from, &origin);
        own.limbs.push((
            name.to_owned(),
            Entry {
                value: LimbSetUp {
                    end: (&limb.end).into(),
                    holds: limb.holds.clone(),
                },
                origin,
            },
        ));
    }
    if let Some(entry) = &rig.full_body {
        let origin = origin.key("full_body");
        let value = match entry {
            ShortOr::Short(is_wanted) => is_wanted.then(FullBodySetUp::default),
            ShortOr::Full(entry) => Some(full_body(entry, &origin)?),
        };
        own.full_body = Some(Entry { value, origin });
    }
    for (index, joints) in rig.ties.iter().enumerate() {
        own.ties.push(Entry {
            value: joints.iter().map(Into::into).collect(),
            origin: origin.key("ties").index(index),
        });
    }
    for (name, entry, origin) in rig.sockets.sorted(&origin.key("sockets")) {
        let socket = entry.full(|node| SocketEntry::new(node.clone()));
        let rotation = socket.rotation.map_or(Quat::IDENTITY, Quat::from_array);
        if (rotation.length() - 1.0).abs() > 0.05 {
            return Err(origin
                .key("rotation")
                .fault("it must be a quaternion of length 1, as x, y, z and w"));
        }
        let offset = Transform::new(
            socket.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation.normalize(),
            socket.scale.map_or(Vec3::ONE, Vec3::from),
        );
        own.sockets.push((
            name.to_owned(),
            Entry {
                value: ((&socket.node).into(), offset),
                origin,
            },
        ));
    }
    for (index, entry) in rig.springs.iter().enumerate() {
        let origin = origin.key("springs").index(index);
        own.springs.push(Entry {
            value: spring_chain(entry, &origin, names)?,
            origin,
        });
    }
    if let Some(index) = rig
        .detail
        .iter()
        .flatten()
        .position(|tier| tier.interval == Some(0))
    {
        return Err(origin
            .key("detail")
            .index(index)
            .key("interval")
            .fault("it must be at least 1 frame"));
    }
    let is_muddled = |tier: &TierEntry| {
        tier.on_gpu
            && (tier.interval.is_some() || tier.without_ik || tier.without_joints_under.is_some())
    };
    if let Some(index) = rig.detail.iter().flatten().position(is_muddled) {
        return Err(origin
            .key("detail")
            .index(index)
            .fault("a tier on the GPU has only `from`"));
    }
    own.tiers = rig.detail.as_ref().map(|tiers| Entry {
        value: tiers.iter().map(tier).collect(),
        origin: origin.key("detail"),
    });
    Ok(SetUp { weights, ..own })
}

fn full_body(entry: &FullBodyEntry, origin: &Origin) -> Result<FullBodySetUp, Error> {
    let mut own = FullBodySetUp::default();
    for (joint, &stiffness, origin) in entry.stiffness.sorted(&origin.key("stiffness")) {
        own.stiffnesses.push(Entry {
            value: (joint.into(), stiffness),
            origin,
        });
    }
    for (joint, limit, origin) in entry.limits.sorted(&origin.key("limits")) {
        let limit = match (limit.axis, limit.angles, limit.swing, limit.twist) {
            (Some(axis), Some([least, most]), None, None) => {
                JointLimit::hinge(axis.into(), least..=most)
            }
            (None, None, Some(swing), Some(twist)) => JointLimit::cone(swing, twist),
            _ => {
                return Err(
                    origin.fault(r#"it needs either "axis" and "angles", or "swing" and "twist""#)
                );
            }
        };
        own.limits.push(Entry {
            value: (joint.into(), limit),
            origin,
        });
    }
    Ok(own)
}

fn foot_options(entry: &FeetEntry) -> (FootOptions, FootLockOptions) {
    let (mut placement, mut lock) = (FootOptions::default(), FootLockOptions::default());
    let options = [
        (&mut placement.reach, entry.reach),
        (&mut placement.tilt_limit, entry.tilt_limit),
        (&mut placement.smoothing, entry.smoothing),
        (&mut lock.contact_height, entry.contact_height),
        (&mut lock.drift, entry.drift),
        (&mut lock.twist, entry.twist),
    ];
    for (option, given) in options {
        *option = given.unwrap_or(*option);
    }
    (placement, lock)
}

fn tier(entry: &TierEntry) -> Tier {
    if entry.on_gpu {
        return Tier::on_gpu(entry.from);
    }
    let tier = Tier::new(entry.from, entry.interval.unwrap_or(1))
        .without_joints_under(entry.without_joints_under.unwrap_or(0.0));
    if entry.without_ik {
        tier.without_ik()
    } else {
        tier
    }
}

fn node(entry: &NodeEntry, origin: &Origin, names: &NodeNames) -> Result<usize, Error> {
    names
        .node(&entry.into(), "")
        .map_err(|error| origin.locate(error))
}

fn spring_chain(
    entry: &SpringEntry,
    origin: &Origin,
    names: &NodeNames,
) -> Result<SpringChain, Error> {
    let joints = entry
        .joints
        .located(origin.key("joints"))
        .map(|(joint, origin)| node(joint, &origin, names));
    let mut joints: Vec<usize> = joints.collect::<Result<_, _>>()?;
    let skeleton = names.body().skeleton();
    if let OneOrMore::One(_) = entry.joints {
        joints = skeleton.subtree(joints[0]).collect();
        if let Some(&fork) = joints
            .iter()
            .find(|&&joint| skeleton.children(joint).count() > 1)
        {
            return Err(origin.key("joints").fault(format_args!(
                "it forks at {:?}; list the joints of one line",
                skeleton.name(fork)
            )));
        }
    }
    let usual = SpringOptions::default();
    let options = SpringOptions {
        stiffness: entry.stiffness.unwrap_or(usual.stiffness),
        damping: entry.damping.unwrap_or(usual.damping),
        gravity: entry.gravity.map_or(usual.gravity, Vec3::from),
        radius: entry.radius.unwrap_or(usual.radius),
    };
    let mut chain = SpringChain::new(joints, options);
    if let Some(tip) = entry.tip {
        chain = chain.with_tip(tip.into());
    }
    if let Some(center) = &entry.center {
        chain = chain.with_center(node(center, &origin.key("center"), names)?);
    }
    let colliders = entry.colliders.iter().enumerate();
    let colliders =
        colliders.map(|(index, own)| collider(own, &origin.key("colliders").index(index), names));
    Ok(chain.with_colliders(colliders.collect::<Result<Vec<_>, _>>()?))
}

fn collider(entry: &ColliderEntry, origin: &Origin, names: &NodeNames) -> Result<Collider, Error> {
    let carrier = node(&entry.node, &origin.key("node"), names)?;
    let start = entry.at.map_or(Vec3::ZERO, Vec3::from);
    let end = match &entry.to {
        None => start,
        Some(CapsuleEnd::Point(point)) => Vec3::from(*point),
        Some(CapsuleEnd::Node(other)) => {
            let rest = Pose::new(names.body().skeleton());
            let place = rest.model_position(node(other, &origin.key("to"), names)?);
            rest.model_transform(carrier)
                .inverse()
                .transform_point3(place)
        }
    };
    let collider = match (entry.radius, entry.normal, &entry.to) {
        (Some(radius), None, _) => Collider::capsule(carrier, [start, end], radius),
        (None, Some(normal), None) => Collider::plane(carrier, start, normal.into()),
        _ => {
            return Err(origin
                .fault(r#"it needs "radius", or for a plane "normal" without "radius" and "to""#));
        }
    };
    Ok(if entry.inside {
        collider.inside_out()
    } else {
        collider
    })
}
