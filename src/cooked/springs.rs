//! Spring chains and their colliders.

use glam::Vec3;

use super::bytes::{PLACE, Sink, Source};
use crate::error::{Error, require};
use crate::rigging::springs::{MOST_COLLIDER_USES, Shape};
use crate::rigging::{Collider, SpringChain, SpringOptions, Springs};
use crate::skeleton::Skeleton;

/// Without their planes.
pub(super) fn write_springs(sink: &mut Sink, springs: &Springs) {
    sink.plain(springs.teleport_distance());
    sink.list(springs.chains(), |sink, chain| {
        sink.list(
            chain.joints.iter().zip(&chain.options),
            |sink, (&node, options)| {
                sink.index(node)
                    .plain([options.stiffness, options.damping, options.radius])
                    .plain(options.gravity);
            },
        );
        sink.list(chain.tip, |sink, tip| _ = sink.plain(tip))
            .optional_index(chain.center);
        sink.list(&chain.colliders, |sink, collider| {
            sink.index(collider.node);
            match collider.shape {
                Shape::Capsule {
                    ends,
                    radius,
                    keeps_in,
                } => sink.flag(false).plain(ends).plain(radius).flag(keeps_in),
                Shape::Plane { point, normal } => sink.flag(true).plain([point, normal]),
            };
        });
    });
}

pub(super) fn read_springs(source: &mut Source<'_>, skeleton: &Skeleton) -> Result<Springs, Error> {
    let teleport_distance: f32 = source.plain()?;
    require!(
        teleport_distance >= 0.0,
        PLACE,
        "its springs' teleport distance is negative"
    );
    let mut uses = 0_usize;
    let chains = source.list(|source| {
        let joints = source.list(|source| {
            let node = source.index()?;
            let [stiffness, damping, radius] = source.floats()?;
            Ok((
                node,
                SpringOptions {
                    stiffness,
                    damping,
                    radius,
                    gravity: source.floats()?.into(),
                },
            ))
        })?;
        let count = joints.len();
        let mut chain = SpringChain::varying(joints);
        if let Some(tip) = source.optional(Source::floats)? {
            chain = chain.with_tip(tip.into());
        }
        if let Some(center) = source.optional_index()? {
            chain = chain.with_center(center);
        }
        let colliders = source.list(|source| {
            let node = source.index()?;
            let is_plane = source.flag()?;
            let points = source.plain::<[Vec3; 2]>()?;
            let shape = if is_plane {
                Shape::Plane {
                    point: points[0],
                    normal: points[1],
                }
            } else {
                Shape::Capsule {
                    ends: points,
                    radius: source.float()?,
                    keeps_in: source.flag()?,
                }
            };
            Ok(Collider::new(node, shape))
        })?;
        uses = uses.saturating_add(
            colliders
                .len()
                .saturating_mul(count.saturating_sub(1).max(1)),
        );
        require!(
            uses <= MOST_COLLIDER_USES,
            PLACE,
            "its springs use colliders over {MOST_COLLIDER_USES} times"
        );
        Ok(chain.with_colliders(colliders))
    })?;
    Ok(Springs::new(skeleton, chains)?.with_teleport_distance(teleport_distance))
}
