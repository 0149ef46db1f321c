//! The nodes, the scene, the skins, the humanoid, and what moves after sampling.

use std::sync::Arc;

use glam::{Affine3A, Quat};

use super::avatar::{read_constraints, read_vrm, write_constraints, write_vrm};
use super::bytes::{PLACE, Sink, Source};
use super::springs::{read_springs, write_springs};
use crate::anatomy::creature::Chains;
use crate::asset::{Asset, BodyShare};
use crate::error::{Error, require};
use crate::math::Transform;
use crate::model::Model;
use crate::pose::Pose;
use crate::skeleton::{Node, Skeleton};
use crate::skin::Skin;

const MOST_BONES: usize = 256;

pub(super) fn write(sink: &mut Sink, asset: &Asset) {
    let skeleton = asset.model.skeleton();
    let rest = Pose::new(skeleton);
    let nodes = 0..skeleton.node_count();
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
    write_springs(sink, &asset.springs);
    write_constraints(sink, &asset.constraints);
    sink.list(asset.vrm.as_deref(), write_vrm);
    sink.list(asset.body, |sink, body| {
        _ = sink.index(body.skins).index(body.parts)
    });
}

/// The nodes, skins, declared bones, springs, constraints and face, as a cooked file has them.
pub(crate) fn rig_bytes(asset: &Asset) -> Vec<u8> {
    let mut sink = Sink(Vec::new());
    write(&mut sink, asset);
    write_additions(&mut sink, asset);
    sink.0
}

/// What version 2 has added: a creature's chains, and the springs' ties.
pub(super) fn write_additions(sink: &mut Sink, asset: &Asset) {
    let chain = |sink: &mut Sink, chain: &Vec<usize>| {
        _ = sink.list(chain, |sink, &node| _ = sink.index(node))
    };
    let Chains {
        spine,
        neck,
        tail,
        legs,
    } = &asset.chains;
    for own in [spine, neck, tail] {
        sink.list(own, chain);
    }
    sink.list(legs, |sink, legs| _ = sink.list(legs, chain));
    sink.list(asset.springs.ties(), |sink, &[one, other]| {
        _ = sink.index(one).index(other)
    });
}

pub(super) fn read_additions(source: &mut Source<'_>, asset: Asset) -> Result<Asset, Error> {
    let chain = |source: &mut Source<'_>| source.list(Source::index);
    let chains = Chains {
        spine: source.optional(chain)?,
        neck: source.optional(chain)?,
        tail: source.optional(chain)?,
        legs: source.optional(|source| source.list(chain))?,
    };
    chains.check(asset.model.skeleton())?;
    let ties = source.list(|source| Ok([source.index()?, source.index()?]))?;
    Ok(Asset {
        springs: asset.springs.tied(ties)?,
        chains,
        ..asset
    })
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
            .optional(|source| read_vrm(source, &skeleton))?
            .map(Arc::new),
        body: source.optional(|source| {
            Ok(BodyShare {
                skins: source.index()?,
                parts: source.index()?,
            })
        })?,
        model: Model::new(&skeleton, Vec::new(), Vec::new())?,
        bones,
        chains: Chains::default(),
        stance,
        scene_nodes,
        properties: Vec::new(),
        graph: None,
        database: None,
        original: None,
        unread: Vec::new(),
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
