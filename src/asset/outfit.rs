//! Assembling a body, clothes and hair into one character.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Affine3A;

use super::garment_fit::{Fitting, JointMapping, MergedSkeleton};
use super::{Asset, BodyShare};
use crate::avatar::description::{MorphBind, Vrm};
use crate::error::Error;
use crate::model::{Model, Part};
use crate::rigging::constraints::CheckedConstraint;
use crate::rigging::springs::CheckedChain;
use crate::rigging::{Constraint, Constraints};
use crate::skeleton::{Morph, Skeleton, all_morphs};
use crate::skin::Skin;

impl Asset {
    /// This body with clothes and hair from other files, as one character with one pose and one palette.
    ///
    /// The body's nodes, parts and clips keep their indices, and each piece's parts follow in order.
    /// A piece shares the joints that the body has by name, and keeps its other joints, its springs,
    /// constraints and morph targets. Each of its meshes gets a node of its own, with a number after
    /// the name if that is taken. Its clips are left behind. `docs/outfits.md` has the rules.
    ///
    /// # Errors
    /// If a piece shares no joint with the body, is for another rig, or has joints that both rest
    /// elsewhere and have other axes.
    pub fn wearing<'a>(&self, pieces: impl IntoIterator<Item = &'a Self>) -> Result<Self, Error> {
        let mut merged = MergedSkeleton::new(self);
        let mut worn = Vec::new();
        for (index, piece) in pieces.into_iter().enumerate() {
            let faces_away = self
                .faces_back()
                .zip(piece.faces_back())
                .is_some_and(|(own, other)| own != other);
            let asset = if faces_away {
                Cow::Owned(piece.turned()?)
            } else {
                Cow::Borrowed(piece)
            };
            worn.push(Worn {
                fitting: merged.fit(&asset, &format!("pieces[{index}]"))?,
                asset,
            });
        }
        let body = self.model.skeleton();
        let mut nodes = merged.nodes;
        let followers = followers(body, &worn);
        for &(leader, follower) in &followers {
            nodes[follower.node].morph_weights[follower.index] =
                nodes[leader.node].morph_weights[leader.index];
        }
        let skeleton = body.grown_to(nodes)?;

        let mut chains = self.springs.chains().to_vec();
        let mut swinging: HashSet<usize> = self.springs.joints().collect();
        for chain in worn.iter().flat_map(Worn::chains) {
            if chain.heads().iter().all(|joint| !swinging.contains(joint)) {
                swinging.extend(chain.heads());
                chains.push(chain);
            }
        }
        let mut dressed = self.on_grown(&skeleton, &chains, &followers)?;
        let mut skins = dressed.model.skins().to_vec();
        let mut parts = dressed.model.parts().to_vec();
        dressed.body.get_or_insert(BodyShare {
            skins: skins.len(),
            parts: parts.len(),
        });
        for piece in &worn {
            parts.extend(piece.parts(skins.len()));
            skins.extend(piece.skins(&skeleton)?);
        }
        dressed.model =
            Model::new(&skeleton, skins, parts)?.with_clips(dressed.model.clips().to_vec())?;
        let own = self
            .constraints
            .all()
            .iter()
            .map(CheckedConstraint::constraint);
        dressed.constraints = Constraints::new(
            &skeleton,
            own.chain(worn.iter().flat_map(|piece| piece.constraints(body))),
        )?;
        if let Some(vrm) = &mut dressed.vrm {
            bind_expressions(Arc::make_mut(vrm), body, &worn, &followers);
            vrm.check(&skeleton)?;
        }
        let mut credits = vec![self.copyright.as_str()];
        for piece in &worn {
            credits.push(&piece.asset.copyright);
            // Only the body's VRM description is kept.
            let meta = piece.asset.vrm.iter().flat_map(|vrm| &vrm.meta);
            let authors = meta.filter(|(key, _)| {
                matches!(key.as_str(), "author" | "authors" | "copyrightInformation")
            });
            credits.extend(authors.map(|(_, credit)| credit.as_str()));
        }
        let mut seen = HashSet::from([""]);
        credits.retain(|credit| seen.insert(credit));
        dressed.copyright = credits.join("; ");
        let unread = worn.iter().flat_map(|piece| {
            let properties = piece
                .asset
                .properties
                .first()
                .map(|_| "user properties".to_owned());
            let licence = piece
                .asset
                .vrm
                .as_ref()
                .map(|_| "the VRM licence".to_owned());
            piece
                .asset
                .unread()
                .into_iter()
                .chain(properties)
                .chain(licence)
        });
        dressed
            .unread
            .extend(unread.map(|kind| format!("{kind} (in what it wears)")));
        Ok(dressed)
    }
}

struct Worn<'a> {
    asset: Cow<'a, Asset>,
    fitting: Fitting,
}

impl Worn<'_> {
    fn seat(&self, node: usize) -> JointMapping {
        self.fitting.seats[node].expect("what a piece uses is kept")
    }

    fn morph(&self, Morph { node, index }: Morph) -> Option<Morph> {
        Some(Morph {
            node: self.fitting.holders[node]?,
            index,
        })
    }

    /// Each of its morph targets, in the dressed skeleton.
    fn morph_names(&self) -> impl Iterator<Item = (Morph, &str)> {
        let own = self.asset.model.skeleton();
        all_morphs(own)
            .filter_map(|morph| Some((self.morph(morph)?, own.morph_name(morph.node, morph.index))))
    }

    fn parts(&self, first_skin: usize) -> impl Iterator<Item = Part> {
        self.asset.model.parts().iter().map(move |part| Part {
            node: self.fitting.holders[part.node].expect("each mesh has a node"),
            skin: part.skin.map(|skin| first_skin + skin),
            ..part.clone()
        })
    }

    fn skins(&self, skeleton: &Skeleton) -> Result<Vec<Skin>, Error> {
        let moved = |skin: &Skin| {
            let seats = skin
                .joints()
                .iter()
                .map(|&node| self.seat(node))
                .enumerate();
            Skin::new(
                skeleton,
                seats.map(|(joint, seat)| (seat.node, seat.correction * skin.offset(joint))),
            )
        };
        self.asset.model.skins().iter().map(moved).collect()
    }

    fn chains(&self) -> impl Iterator<Item = CheckedChain> {
        self.asset
            .springs
            .chains()
            .iter()
            .cloned()
            .map(|mut chain| {
                let last = chain
                    .joints
                    .last()
                    .map_or(Affine3A::IDENTITY, |&joint| self.seat(joint).correction);
                chain.tip = chain.tip.map(|tip| last.transform_point3(tip));
                for node in chain.joints.iter_mut().chain(&mut chain.center) {
                    *node = self.seat(*node).node;
                }
                for collider in &mut chain.colliders {
                    let seat = self.seat(collider.node);
                    (collider.node, collider.shape) =
                        (seat.node, collider.shape.transformed(seat.correction));
                }
                chain
            })
    }

    /// Those on its own nodes. The body's nodes keep the body's.
    fn constraints(&self, body: &Skeleton) -> impl Iterator<Item = Constraint> {
        let moved = |bound: &CheckedConstraint| CheckedConstraint {
            node: self.seat(bound.node).node,
            source: self.seat(bound.source).node,
            ..*bound
        };
        let all = self.asset.constraints.all().iter().map(moved);
        all.filter(|bound| bound.node >= body.node_count())
            .map(|bound| bound.constraint())
    }

    /// What its own expressions set, each by the expression's name.
    fn binds(&self) -> impl Iterator<Item = (&str, MorphBind)> {
        let all = self
            .asset
            .vrm
            .iter()
            .flat_map(|vrm| &vrm.expressions)
            .zip(self.asset.model.skeleton().expression_names());
        all.flat_map(move |(rules, name)| {
            rules.morphs.iter().filter_map(move |bind| {
                Some((
                    name,
                    MorphBind {
                        node: self.fitting.holders[bind.node]?,
                        ..*bind
                    },
                ))
            })
        })
    }
}

/// Each morph target of a piece, after the body's first of the same name.
fn followers(body: &Skeleton, worn: &[Worn<'_>]) -> Vec<(Morph, Morph)> {
    let mut leaders: HashMap<&str, Morph> = HashMap::new();
    for morph in all_morphs(body).filter(|morph| !body.is_control(morph.node)) {
        leaders
            .entry(body.morph_name(morph.node, morph.index))
            .or_insert(morph);
    }
    leaders.remove("");
    worn.iter()
        .flat_map(Worn::morph_names)
        .filter_map(|(morph, name)| Some((*leaders.get(name)?, morph)))
        .collect()
}

/// An expression of the body also sets the followers of what it sets, and what a piece's own
/// expression of its name does.
fn bind_expressions(
    vrm: &mut Vrm,
    body: &Skeleton,
    worn: &[Worn<'_>],
    followers: &[(Morph, Morph)],
) {
    let mut led: HashMap<Morph, Vec<Morph>> = HashMap::new();
    for &(leader, follower) in followers {
        led.entry(leader).or_default().push(follower);
    }
    let mut given: HashMap<&str, Vec<MorphBind>> = HashMap::new();
    for (name, bind) in worn.iter().flat_map(Worn::binds) {
        given.entry(name).or_default().push(bind);
    }
    let morph = |bind: &MorphBind| Morph {
        node: bind.node,
        index: bind.index,
    };
    for (rules, name) in vrm.expressions.iter_mut().zip(body.expression_names()) {
        let mut added = given.remove(name).unwrap_or_default();
        let taken: HashSet<Morph> = added.iter().map(morph).collect();
        for bind in &rules.morphs {
            let free = led
                .get(&morph(bind))
                .into_iter()
                .flatten()
                .filter(|follower| !taken.contains(follower));
            added.extend(free.map(|&Morph { node, index }| MorphBind {
                node,
                index,
                ..*bind
            }));
        }
        rules.morphs.append(&mut added);
    }
}
