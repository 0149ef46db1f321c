//! The nodes, the scene, the skins, the humanoid, and what moves after sampling.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::avatar::{read_constraints, read_vrm, write_constraints, write_vrm};
use super::bytes::{PLACE, Sink, Source};
use crate::asset::{Asset, BodyShare};
use crate::error::{Error, require};
use crate::math::Transform;
use crate::model::Model;
use crate::pose::Pose;
use crate::rigging::springs::Shape;
use crate::rigging::{Collider, SpringChain, SpringOptions, Springs};
use crate::skeleton::{Node, Skeleton};
use crate::skin::Skin;

/// Counted again for each joint that uses them, since that is what a frame costs.
const MOST_COLLIDER_USES: usize = 200_000;
const MOST_BONES: usize = 256;

pub(super) fn write(sink: &mut Sink, asset: &Asset) -> Result<(), Error> {
    let skeleton = asset.model.skeleton();
    let (rest, nodes) = (Pose::new(skeleton), 0..skeleton.node_count());
    sink.list(nodes.clone(), |sink, node| {
        sink.text(skeleton.name(node))
            .optional_index(skeleton.parent(node));
        write_transform(sink, skeleton.rest(node));
        sink.flag(rest.is_hidden(node));
        sink.list(
            rest.morph_weights(node).iter().enumerate(),
            |sink, (index, &weight)| {
                sink.plain(weight).text(skeleton.morph_name(node, index));
            },
        );
    });
    sink.list(&asset.scene_nodes, |sink, &node| _ = sink.index(node));
    sink.list(asset.model.skins(), |sink, skin| {
        sink.list(skin.joints().iter().enumerate(), |sink, (joint, &node)| {
            sink.index(node).plain(skin.offset(joint).to_cols_array());
        });
    });
    sink.list(&asset.bones, |sink, (bone, node)| {
        _ = sink.text(bone).optional_index(*node)
    });
    sink.flag(asset.stance.is_some());
    if let Some(stance) = &asset.stance {
        nodes.for_each(|node| write_transform(sink, stance.local(node)));
    }
    write_springs(sink, &asset.springs)?;
    write_constraints(sink, &asset.constraints);
    sink.list(asset.vrm.as_deref(), write_vrm);
    sink.list(asset.body, |sink, body| {
        _ = sink.index(body.skins).index(body.parts)
    });
    Ok(())
}

/// An asset that has only its skeleton for a model, and the skins.
pub(super) fn read(source: &mut Source<'_>) -> Result<(Asset, Vec<Skin>), Error> {
    let mut morph_names = Vec::new();
    let nodes = source.list(|source| {
        let mut node = Node::new(
            source.text()?,
            source.optional_index()?,
            read_transform(source)?,
        );
        node.hidden = source.flag()?;
        let morphs = source.list(|source| Ok((source.float()?, source.text()?)))?;
        let (weights, names): (Vec<f32>, Vec<&str>) = morphs.into_iter().unzip();
        node.morph_weights = weights;
        morph_names.push(names);
        Ok(node)
    })?;
    let skeleton = Skeleton::new(nodes)?;
    for (node, names) in morph_names.into_iter().enumerate() {
        skeleton.name_morphs(node, names.into_iter());
    }
    let count = skeleton.node_count();
    let scene_nodes = source.list(Source::index)?;
    let is_scene = scene_nodes.is_sorted_by(|a, b| a < b)
        && scene_nodes.last().is_none_or(|&last| last < count);
    require!(
        is_scene,
        PLACE,
        "its scene has nodes that do not exist, or are out of order"
    );
    let skins = source.list(|source| {
        let joints = source
            .list(|source| Ok((source.index()?, Affine3A::from_cols_array(&source.plain()?))))?;
        Skin::new(&skeleton, joints)
    })?;
    let bones = source.list(|source| Ok((source.text()?.to_owned(), source.optional_index()?)))?;
    require!(
        bones.len() <= MOST_BONES,
        PLACE,
        "it declares more than {MOST_BONES} bones"
    );
    let mut stance = source.flag()?.then(|| Pose::new(&skeleton));
    if let Some(stance) = &mut stance {
        for node in 0..count {
            let local = read_transform(source)?;
            require!(
                local.rotation.is_normalized(),
                PLACE,
                "a rotation of its stance is not of unit length"
            );
            stance.set_local(node, local);
        }
    }
    let asset = Asset {
        springs: read_springs(source, &skeleton)?,
        constraints: read_constraints(source, &skeleton)?,
        vrm: source
            .list(|source| read_vrm(source, &skeleton))?
            .pop()
            .map(Arc::new),
        body: source
            .list(|source| {
                Ok(BodyShare {
                    skins: source.index()?,
                    parts: source.index()?,
                })
            })?
            .pop(),
        model: Model::new(&skeleton, Vec::new(), Vec::new())?,
        bones,
        stance,
        scene_nodes,
        copyright: String::new(),
    };
    Ok((asset, skins))
}

fn write_transform(sink: &mut Sink, transform: Transform) {
    sink.plain(transform.translation)
        .plain(transform.rotation.to_array())
        .plain(transform.scale);
}

fn read_transform(source: &mut Source<'_>) -> Result<Transform, Error> {
    Ok(Transform::new(
        source.floats()?.into(),
        Quat::from_array(source.floats()?),
        source.floats()?.into(),
    ))
}

fn write_springs(sink: &mut Sink, springs: &Springs) -> Result<(), Error> {
    let has_plane = springs.chains().iter().any(|chain| chain.plane.is_some());
    require!(
        !has_plane,
        "the springs",
        "a chain's plane cannot be stored; give it after loading"
    );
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
    Ok(())
}

fn read_springs(source: &mut Source<'_>, skeleton: &Skeleton) -> Result<Springs, Error> {
    let teleport_distance: f32 = source.plain()?;
    require!(
        teleport_distance >= 0.0,
        PLACE,
        "its springs' teleport distance is negative"
    );
    let mut uses = 0_usize;
    let chains = source.list(|source| {
        let joints = source.list(|source| {
            let (node, [stiffness, damping, radius]) = (source.index()?, source.floats()?);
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
        let (count, mut chain) = (joints.len(), SpringChain::varying(joints));
        for tip in source.list(Source::floats)? {
            chain = chain.with_tip(tip.into());
        }
        if let Some(center) = source.optional_index()? {
            chain = chain.with_center(center);
        }
        let colliders = source.list(|source| {
            let (node, is_plane, points) = (
                source.index()?,
                source.flag()?,
                source.plain::<[Vec3; 2]>()?,
            );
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
