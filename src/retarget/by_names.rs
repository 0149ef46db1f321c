//! Finding humanoid bones by the names that Mixamo, Unreal, Rigify, VRoid and others give them.

use super::bones::{self, ARMS, HEAD, HIPS, LEGS, Nodes, SHOULDER, TOES};
use crate::skeleton::Skeleton;

/// Words that say who made a rig, and not what a joint is.
const NOISE: [&str; 12] = [
    "def",
    "mixamorig",
    "mixamo",
    "rig",
    "j",
    "b",
    "bip",
    "c",
    "cc",
    "base",
    "bone",
    "joint",
];
const ARM_NAMES: [&[&str]; 3] = [
    &["upperarm", "uparm", "arm", "armupper"],
    &["lowerarm", "forearm", "elbow", "armlower"],
    &["hand", "wrist"],
];
const LEG_NAMES: [&[&str]; 3] = [
    &["upperleg", "upleg", "thigh", "legupper", "leg"],
    &["lowerleg", "shin", "calf", "knee", "leg", "leglower"],
    &["foot", "ankle"],
];
const FINGER_WORDS: [&[&str]; 5] = [
    &["thumb"],
    &["index"],
    &["middle", "mid"],
    &["ring"],
    &["little", "pinky"],
];

/// What a name says: the side (0 for left), and the other words without digits.
struct Meaning {
    side: Option<usize>,
    words: Vec<String>,
}

impl Meaning {
    fn of(name: &str) -> Self {
        let mut spaced = String::new();
        let letters: Vec<char> = name
            .rsplit([':', '|'])
            .next()
            .unwrap_or(name)
            .chars()
            .collect();
        for (index, &letter) in letters.iter().enumerate() {
            let after_lower = index > 0 && letters[index - 1].is_lowercase();
            let starts_word = letter.is_uppercase()
                && (after_lower
                    || letters
                        .get(index + 1)
                        .is_some_and(|next| next.is_lowercase()));
            if starts_word || !letter.is_alphabetic() {
                spaced.push(' ');
            }
            spaced.extend(
                letter
                    .to_lowercase()
                    .filter(|letter| letter.is_alphabetic()),
            );
        }
        let mut meaning = Self {
            side: None,
            words: Vec::new(),
        };
        for word in spaced
            .split_whitespace()
            .filter(|word| !NOISE.contains(word))
        {
            // A name in one case, such as `leftforearm`, has its side joined on.
            let side = [["left", "l"], ["right", "r"]].iter().enumerate().find_map(
                |(side, [long, short])| {
                    word.strip_prefix(long)
                        .or((word == *short).then_some(""))
                        .map(|rest| (side, rest))
                },
            );
            meaning.side = side.map(|(side, _)| side).or(meaning.side);
            meaning
                .words
                .push(side.map_or(word, |(_, rest)| rest).to_owned());
        }
        meaning
    }
}

struct Finder<'a> {
    skeleton: &'a Skeleton,
    /// None for a node that is not a joint.
    meanings: Vec<Option<Meaning>>,
}

/// Fills in the bones that `nodes` lacks, from among `joints`.
pub(super) fn find(skeleton: &Skeleton, joints: &[bool], nodes: &mut Nodes) {
    let meaning =
        |(node, &is_joint): (usize, &bool)| is_joint.then(|| Meaning::of(skeleton.name(node)));
    let finder = Finder {
        skeleton,
        meanings: joints.iter().enumerate().map(meaning).collect(),
    };
    for side in 0..2 {
        finder.limb(side, ARMS[side], ARM_NAMES, nodes);
        finder.limb(side, LEGS[side], LEG_NAMES, nodes);
        let ([upper_arm, _, hand], foot) =
            (ARMS[side].map(|bone| nodes[bone]), nodes[LEGS[side][2]]);
        let above_arm = upper_arm
            .into_iter()
            .flat_map(|arm| skeleton.ancestors(arm));
        fill(
            &mut nodes[bones::sided(side, SHOULDER)],
            finder
                .named(above_arm, Some(side), &["shoulder", "clavicle", "collar"])
                .next(),
        );
        fill(
            &mut nodes[bones::sided(side, TOES)],
            foot.and_then(|foot| {
                finder
                    .named(finder.below(foot), Some(side), &["toe", "toes", "ball"])
                    .next()
            }),
        );
        for (finger, words) in FINGER_WORDS.into_iter().enumerate() {
            for (joint, node) in hand
                .into_iter()
                .flat_map(|hand| finder.finger(hand, words, finger == 0))
                .take(3)
                .enumerate()
            {
                fill(&mut nodes[bones::finger(side, finger, joint)], Some(node));
            }
        }
    }
    let limbs: Vec<usize> = bones::LIMBS
        .iter()
        .filter_map(|limb| nodes[limb[0]])
        .collect();
    let holds_limbs = |&node: &usize| limbs.iter().all(|&limb| skeleton.is_within(limb, node));
    fill(
        &mut nodes[HIPS],
        finder
            .named(skeleton.depth_first(), None, &["hips", "hip", "pelvis"])
            .filter(holds_limbs)
            .last(),
    );
    let trunk = skeleton.common_ancestor(&limbs);
    fill(
        &mut nodes[HEAD],
        trunk.and_then(|trunk| finder.named(finder.below(trunk), None, &["head"]).next()),
    );
}

fn fill(bone: &mut Option<usize>, found: Option<usize>) {
    *bone = bone.or(found);
}

impl Finder<'_> {
    fn below(&self, node: usize) -> impl Iterator<Item = usize> {
        self.skeleton.subtree(node).skip(1)
    }

    fn named(
        &self,
        among: impl Iterator<Item = usize>,
        side: Option<usize>,
        names: &[&str],
    ) -> impl Iterator<Item = usize> {
        let is_named = move |meaning: &Meaning| {
            meaning.side == side && names.contains(&meaning.words.concat().as_str())
        };
        among.filter(move |&node| self.meanings[node].as_ref().is_some_and(is_named))
    }

    /// Takes the first three joints that hang from each other, which passes over controls and
    /// helpers with like names. A limb whose end has no such name ends in its lower joint's child.
    fn limb(&self, side: usize, limb: [usize; 3], names: [&[&str]; 3], nodes: &mut Nodes) {
        let next = |place: usize, above: usize| {
            nodes[limb[place]].or_else(|| {
                self.named(self.below(above), Some(side), names[place])
                    .next()
            })
        };
        let uppers = nodes[limb[0]].into_iter().chain(
            self.named(self.skeleton.depth_first(), Some(side), names[0])
                .take(16),
        );
        let found = uppers
            .filter_map(|upper| Some((upper, next(1, upper)?)))
            .next();
        let Some((upper, lower)) = found else { return };
        let children = self
            .skeleton
            .children(lower)
            .filter(|&child| self.meanings[child].is_some());
        let end = next(2, lower)
            .or_else(|| children.max_by_key(|&child| self.skeleton.subtree(child).count()));
        for (bone, node) in limb.into_iter().zip([Some(upper), Some(lower), end]) {
            fill(&mut nodes[bone], node);
        }
    }

    /// A finger's joints from the knuckle outwards; only the thumb's start in the palm.
    fn finger(&self, hand: usize, names: &[&str], is_thumb: bool) -> impl Iterator<Item = usize> {
        let belongs = move |&node: &usize| {
            self.meanings[node].as_ref().is_some_and(|meaning| {
                let has = |words: &[&str]| {
                    meaning
                        .words
                        .iter()
                        .any(|word| words.contains(&word.as_str()))
                };
                has(names)
                    && (is_thumb || !has(&["metacarpal", "palm"]))
                    && !has(&["root", "end", "leaf", "tip"])
            })
        };
        std::iter::successors(self.below(hand).find(belongs), move |&joint| {
            self.below(joint).find(belongs)
        })
    }
}
