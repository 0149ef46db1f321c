//! What a joint's name says. Names are only hints: shape and skin decide what they leave open.

use std::ops::Range;

use super::bones::{INDEX, LITTLE, MIDDLE, RING, THUMB};

/// The part of the body that a name stands for. Some words mean different joints in different
/// rigs, so they keep a part of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyPart {
    Finger(usize),
    Palm,
    Toes,
    LowerArm,
    UpperArm,
    Collarbone,
    /// The collarbone or the upper arm.
    Shoulder,
    Wrist,
    Hand,
    Arm,
    LowerLeg,
    UpperLeg,
    Ankle,
    /// The ankle or the toes.
    Foot,
    /// The thigh or the shin.
    Leg,
    /// The thigh if it has a side.
    Hips,
    Head,
    Neck,
    Spine,
    Root,
}

/// The first that a name has counts, so `LeftHandIndex1` is a finger.
const PARTS: [(BodyPart, &[&str]); 24] = [
    (BodyPart::Finger(THUMB), &["thumb"]),
    (BodyPart::Palm, &["metacarpal", "carpal", "palm"]),
    (BodyPart::Finger(INDEX), &["index"]),
    (BodyPart::Finger(MIDDLE), &["middle", "mid"]),
    (BodyPart::Finger(RING), &["ring"]),
    (BodyPart::Finger(LITTLE), &["little", "pinky"]),
    (BodyPart::Toes, &["toe", "toes", "ball"]),
    (
        BodyPart::LowerArm,
        &["forearm", "lowerarm", "armlower", "elbow"],
    ),
    (BodyPart::UpperArm, &["upperarm", "uparm", "armupper"]),
    (BodyPart::Collarbone, &["clavicle", "collar", "scapula"]),
    (BodyPart::Shoulder, &["shoulder", "shldr"]),
    (BodyPart::Wrist, &["wrist"]),
    (BodyPart::Hand, &["hand"]),
    (BodyPart::Arm, &["arm"]),
    (
        BodyPart::LowerLeg,
        &["lowerleg", "leglower", "shin", "calf", "knee"],
    ),
    (
        BodyPart::UpperLeg,
        &["upperleg", "upleg", "legupper", "thigh"],
    ),
    (BodyPart::Ankle, &["ankle"]),
    (BodyPart::Foot, &["foot"]),
    (BodyPart::Leg, &["leg"]),
    (BodyPart::Hips, &["hips", "hip", "pelvis"]),
    (BodyPart::Head, &["head"]),
    (BodyPart::Neck, &["neck"]),
    (BodyPart::Spine, &["spine", "chest", "torso"]),
    (BodyPart::Root, &["root"]),
];
const SIDE_WORDS: [[&str; 4]; 2] = [["left", "l", "lf", "左"], ["right", "r", "rt", "右"]];
const TWIST_WORDS: [&str; 3] = ["twist", "roll", "part"];
const CONTROL_WORDS: [&str; 11] = [
    "ik", "fk", "mch", "org", "ctrl", "control", "tweak", "pole", "target", "vis", "copy",
];
const TIP_WORDS: [&str; 6] = ["end", "tip", "top", "leaf", "nub", "site"];

#[derive(Clone, Debug, Default)]
pub(crate) struct NameHints {
    pub side: Option<usize>,
    pub part: Option<BodyPart>,
    /// In lower case, without the side or any number.
    pub words: Vec<String>,
    /// Its words and numbers without the side, which a joint shares with its opposite.
    pub sideless: String,
    pub is_twist: bool,
    /// Whether it names a part of a control rig, and not of the body.
    pub is_control: bool,
    /// Whether it only marks where the bone before it ends.
    pub is_tip: bool,
}

impl NameHints {
    pub fn of(name: &str) -> Self {
        let mut meaning = Self::default();
        let name = name.rsplit([':', '|']).next().unwrap_or(name);
        for place in split(name) {
            let word = name[place].to_lowercase();
            let (side, word) = without_side(&word);
            meaning.side = side.or(meaning.side);
            meaning.sideless.extend([word, " "]);
            if word.starts_with(char::is_alphabetic) {
                meaning.words.push(word.to_owned());
            }
        }
        let part = PARTS.iter().find(|(_, terms)| meaning.says(terms));
        meaning.part = part.map(|&(part, _)| part);
        meaning.is_twist = meaning.says(&TWIST_WORDS);
        meaning.is_control = meaning.says(&CONTROL_WORDS);
        meaning.is_tip = meaning.says(&TIP_WORDS);
        meaning
    }

    pub fn is(&self, part: BodyPart) -> bool {
        self.part == Some(part)
    }

    /// Whether only a number tells it from another.
    pub fn repeats(&self, other: &Self) -> bool {
        self.words == other.words && self.side == other.side
    }

    /// Whether it lies within a bone and is no hinge: by a word, or as a further piece of its
    /// parent, as `forearm.L.001` is of `forearm.L`.
    pub fn is_twist_below(&self, parent: &Self) -> bool {
        use BodyPart::{LowerArm, LowerLeg, UpperArm, UpperLeg};
        let is_one_bone = matches!(self.part, Some(UpperArm | LowerArm | UpperLeg | LowerLeg));
        self.is_twist || (is_one_bone && self.repeats(parent))
    }

    /// Whether a term is one of its words, or two in a row.
    fn says(&self, terms: &[&str]) -> bool {
        self.words.iter().enumerate().any(|(place, word)| {
            let next = self.words.get(place + 1).map(String::as_str);
            let mut rests = terms
                .iter()
                .filter_map(|term| term.strip_prefix(word.as_str()));
            rests.any(|rest| rest.is_empty() || Some(rest) == next)
        })
    }
}

/// Whether a name is of a part of a control rig, such as an IK target, and not of the body.
#[cfg(feature = "gltf")]
pub(crate) fn is_control(name: &str) -> bool {
    NameHints::of(name).is_control
}

/// Whether a joint's name, with its parent's, says that it is a twist joint.
pub(crate) fn is_twist_joint(name: &str, parent: &str) -> bool {
    NameHints::of(name).is_twist_below(&NameHints::of(parent))
}

/// Where its words and numbers are, parted by punctuation and by capitals.
fn split(name: &str) -> Vec<Range<usize>> {
    let is_side = |letter: char| matches!(letter, '左' | '右');
    let mut words: Vec<Range<usize>> = Vec::new();
    for (start, letter) in name.char_indices() {
        if !letter.is_alphanumeric() {
            continue;
        }
        let end = start + letter.len_utf8();
        let before = name[..start].chars().next_back().unwrap_or(' ');
        let after = name[end..].chars().next().unwrap_or(' ');
        let starts_word = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || is_side(before)
            || is_side(letter)
            || (letter.is_uppercase() && (before.is_lowercase() || after.is_lowercase()));
        match words.last_mut() {
            Some(word) if !starts_word => word.end = end,
            _ => words.push(start..end),
        }
    }
    words
}

/// The name with left and right swapped, and spelled as it was: `foot.R` for `foot.L`, and `RightStep` for `LeftStep`.
pub(crate) fn opposite_name(name: &str) -> String {
    let mut opposite = name.to_owned();
    for place in split(name).into_iter().rev() {
        let word = name[place.clone()].to_ascii_lowercase();
        let Some(side) = without_side(&word).0 else {
            continue;
        };
        let form = SIDE_WORDS[side].iter().position(|own| *own == word);
        let [old, new] = [side, 1 - side].map(|side| SIDE_WORDS[side][form.unwrap_or(0)]);
        let start = if word.starts_with(old) {
            place.start
        } else {
            place.end - old.len()
        };
        let written = &name[start..start + old.len()];
        let mut new = new.to_owned();
        if written.bytes().all(|letter| letter.is_ascii_uppercase()) {
            new.make_ascii_uppercase();
        } else if written.starts_with(|letter: char| letter.is_ascii_uppercase()) {
            new[..1].make_ascii_uppercase();
        }
        opposite.replace_range(start..start + old.len(), &new);
    }
    opposite
}

/// A name in one case, such as `leftforearm` or `blinkleft`, has its side joined on.
fn without_side(word: &str) -> (Option<usize>, &str) {
    for (side, words) in SIDE_WORDS.iter().enumerate() {
        if words.contains(&word) {
            return (Some(side), "");
        }
        let joined = word.strip_prefix(words[0]).or(word.strip_suffix(words[0]));
        if let Some(rest) = joined.filter(|rest| rest.len() > 2) {
            return (Some(side), rest);
        }
    }
    (None, word)
}

/// The side that a name says, with 0 for the left.
pub(crate) fn side_of(name: &str) -> Option<usize> {
    NameHints::of(name).side
}

/// A name's words, in lower case, without its side or any number.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    NameHints::of(name).words
}
