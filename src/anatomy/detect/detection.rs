//! The whole search, and the checks on what it finds.

use glam::Affine3A;

use super::given::Given;
use super::limbs::{self, Pair};
use super::search::Search;
use super::{extremities, fingers, sides, trunk};
use crate::anatomy::bones::{self, ARMS, HIPS, LEGS, LIMBS, SHOULDER, SIDES, TOES};
use crate::anatomy::figure::Figure;
use crate::anatomy::poses;
use crate::anatomy::survey::Survey;
use crate::error::{Error, require};

pub(crate) const NOT_HUMANOID: &str = "not a humanoid";
/// How many frames of its clips a file without a skin is searched in, beside its rest pose.
const FRAMES_TRIED: usize = 8;
/// Summed over those frames. No character has nearly so many.
const MOST_SEARCHED_NODES: usize = 8192;
const LONGEST_TRUNK: usize = 256;
/// By how much a pose must score more than an earlier, likelier one.
const CLEARLY_BETTER: f32 = 1.0;

pub(crate) struct Detected {
    pub figure: Figure,
    /// The pose that the character was skinned in, turned so that it stands.
    pub bind_pose: Option<Vec<Affine3A>>,
    /// Bones that were found by shape alone, each with a node that fits nearly as well.
    pub rivals: Vec<(usize, usize)>,
}

/// The limbs as one pose shows them.
struct Attempt {
    pose: Vec<Affine3A>,
    legs: Option<Pair>,
    arms: Option<Pair>,
}

impl Attempt {
    fn score(&self) -> f32 {
        let of_pair = |pair: Option<Pair>| pair.map_or(-1000.0, |[a, b]| a.score + b.score);
        of_pair(self.legs) + of_pair(self.arms)
    }
}

pub(crate) fn detect(survey: &Survey<'_>, given: &Given) -> Result<Detected, Error> {
    let mut tried = poses::bind_poses(survey);
    let is_bound = !tried.is_empty();
    if !is_bound {
        tried.push(poses::rest(survey.skeleton));
        tried.extend(
            poses::frames(survey.model, FRAMES_TRIED)
                .take(MOST_SEARCHED_NODES / survey.is_joint.len().max(1)),
        );
    }
    let Attempt { pose, legs, arms } = best_attempt(survey, given, tried);
    let search = Search::new(survey, given, &pose);
    let mut figure = Figure {
        nodes: given.nodes,
        spine: Vec::new(),
        neck: Vec::new(),
        pelvis: 0,
    };
    let mut rivals = Vec::new();
    if let Some(legs) = legs {
        let sorted = sides::sort(&search, legs, arms.unwrap_or(legs));
        let found = [
            (LEGS, Some(sorted.legs)),
            (ARMS, arms.and(Some(sorted.arms))),
        ];
        for (bones, limb) in found
            .into_iter()
            .flat_map(|(bones, pair)| bones.into_iter().zip(pair.into_iter().flatten()))
        {
            for (bone, node) in bones.into_iter().zip(limb.joints) {
                figure.nodes[bone].get_or_insert(node);
            }
            rivals.extend(limb.rival.and_then(|rival| {
                let place = (0..3).find(|&place| rival[place] != limb.joints[place])?;
                Some((bones[place], rival[place]))
            }));
        }
    }
    require_bones(&figure, LIMBS.as_flattened())?;
    for limb in LIMBS {
        require_order(survey, &figure, &limb)?;
    }
    trunk::find(&search, &mut figure);
    require_bones(&figure, &[HIPS])?;
    require!(
        figure.spine.len() + figure.neck.len() <= LONGEST_TRUNK,
        NOT_HUMANOID,
        "its spine and neck have more than {LONGEST_TRUNK} joints"
    );
    for side in SIDES {
        find_extremities(&search, &mut figure, side);
    }
    check(survey, &figure)?;
    check_given(survey, &figure, given)?;
    Ok(Detected {
        figure,
        bind_pose: is_bound.then_some(pose),
        rivals,
    })
}

fn best_attempt(survey: &Survey<'_>, given: &Given, poses: Vec<Vec<Affine3A>>) -> Attempt {
    let size = Search::new(survey, given, &poses[0]).extent.size().length();
    let attempts = poses.into_iter().map(|pose| {
        let search = Search::new(survey, given, &pose);
        let legs = limbs::find_legs(&search, size);
        let arms = legs.and_then(|legs| limbs::find_arms(&search, &legs, size));
        Attempt { pose, legs, arms }
    });
    attempts
        .reduce(|best, next| {
            if next.score() > best.score() + CLEARLY_BETTER {
                next
            } else {
                best
            }
        })
        .expect("the rest pose or a bind pose is tried")
}

fn find_extremities(search: &Search<'_>, figure: &mut Figure, side: usize) {
    let mut found = vec![
        (
            bones::sided(side, SHOULDER),
            extremities::collarbone(search, figure, side),
        ),
        (
            bones::sided(side, TOES),
            extremities::toes(search, figure, side),
        ),
    ];
    for (finger, joints) in fingers::find(search, figure, side).into_iter().enumerate() {
        found.extend(
            bones::finger(side, finger)
                .into_iter()
                .zip(joints.into_iter().map(Some)),
        );
    }
    for (bone, node) in found {
        let is_free = |node: &usize| {
            !figure.nodes.contains(&Some(*node))
                && !figure.spine.contains(node)
                && !figure.neck.contains(node)
        };
        figure.nodes[bone] = search.given.or(bone, node.filter(is_free));
    }
}

fn require_bones(figure: &Figure, needed: &[usize]) -> Result<(), Error> {
    let missing = needed.iter().filter(|&&bone| figure.nodes[bone].is_none());
    let missing: Vec<&str> = missing.map(|&bone| bones::name(bone)).collect();
    require!(
        missing.is_empty(),
        NOT_HUMANOID,
        "no joint was found for {}",
        missing.join(", ")
    );
    Ok(())
}

/// A bone may hang anywhere in the tree, except above the bone that carries it.
fn require_order(survey: &Survey<'_>, figure: &Figure, chain: &[usize]) -> Result<(), Error> {
    for pair in chain.windows(2) {
        require!(
            !survey
                .skeleton
                .is_within(figure.required(pair[0]), figure.required(pair[1])),
            NOT_HUMANOID,
            "{} is not below {}",
            bones::name(pair[1]),
            bones::name(pair[0])
        );
    }
    Ok(())
}

/// The search never takes a joint above the one that should carry it, but a bone map may.
fn check_given(survey: &Survey<'_>, figure: &Figure, given: &Given) -> Result<(), Error> {
    let links = figure.links();
    for (bone, node) in given
        .nodes
        .iter()
        .enumerate()
        .filter(|&(bone, _)| bone != HIPS)
    {
        let Some(node) = *node else { continue };
        let carrier = links
            .iter()
            .find(|link| link.node == node)
            .map_or(figure.hips(), |link| link.carrier);
        require!(
            !survey.skeleton.is_within(carrier, node),
            NOT_HUMANOID,
            "{} is given as {:?}, which is not below {:?}",
            bones::name(bone),
            survey.skeleton.name(node),
            survey.skeleton.name(carrier)
        );
    }
    Ok(())
}

fn check(survey: &Survey<'_>, figure: &Figure) -> Result<(), Error> {
    for limb in LIMBS {
        require_order(survey, figure, &[HIPS, limb[0]])?;
    }
    let mut joints: Vec<usize> = figure.links().iter().map(|link| link.node).collect();
    joints.push(figure.hips());
    joints.sort_unstable();
    let repeated = Vec::from_iter(
        joints
            .windows(2)
            .filter(|pair| pair[0] == pair[1])
            .map(|pair| pair[0]),
    );
    let users = |node: usize| {
        (0..bones::COUNT)
            .filter(move |&bone| figure.nodes[bone] == Some(node))
            .map(bones::name)
    };
    let Some(node) = repeated.into_iter().max_by_key(|&node| users(node).count()) else {
        return Ok(());
    };
    let users = Vec::from_iter(users(node).chain(["a joint of the spine", "a joint of the neck"]));
    let name = survey.skeleton.name(node);
    Err(Error::invalid(
        NOT_HUMANOID,
        format_args!("{name:?} is both {} and {}", users[0], users[1]),
    ))
}
