//! A motion in a graph file.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::bone_map::FrameEntry;
use super::forms::{Named, NodeEntry, OneOrMore, ShortOr, names, object, union};
use super::transition::TransitionEntry;
use crate::error::Origin;

union! {
    /// What a layer, a state or an action plays.
    MotionEntry, "a clip's name, an object or null" {
        /// Nothing, so that the layers below show.
        nothing => Nothing,
        /// A clip, by its name.
        text => Clip(String),
        /// Any motion, with its settings.
        object => Full(Box<MotionSettings>),
    }
}

object! {
    /// It has one of `clip`, `blend_1d`, `blend_2d`, `blend_by_speed`, `gaits`, `matching`, `random`, `select`, `states` and `include`.
    MotionSettings {
        optional {
            /// Its place in the `blend_1d` or `blend_2d` around it.
            at: Option<Place>,
            /// How often the `random` around it draws it, beside the others. The default is 1.
            chance: Option<f32>,
            /// The name of a clip.
            clip: Option<String>,
            /// A parameter that `motions` are blended along.
            blend_1d: Option<String>,
            /// Two parameters that `motions` are blended over.
            blend_2d: Option<[String; 2]>,
            /// A parameter that `motions` are blended along, each at its ground speed.
            blend_by_speed: Option<String>,
            /// An idle, any gaits, and any clips that start, stop or turn, which the character is steered with.
            gaits: Option<Vec<MotionEntry>>,
            /// Motion matching among the takes of the character's database, which the character is steered with.
            matching: Option<MatchingEntry>,
            /// Motions of which one is drawn at each start, and in a loop for each cycle.
            random: Option<Vec<MotionEntry>>,
            /// An int or bool parameter whose value is the number, from 0, of the one of `motions` that plays.
            select: Option<String>,
            /// Those of a blend or a `select`.
            motions: Option<Vec<MotionEntry>>,
            /// The state that a machine starts in.
            start: Option<String>,
            /// Those of a machine.
            states: Option<Named<MotionEntry>>,
            /// Those of a machine. Of several that are ready, the first goes.
            transitions: Option<Vec<TransitionEntry>>,
            /// Where the viewer draws a machine's states. `*` is its box for any state.
            positions: Named<[f32; 2]>,
            /// The path of a graph file of one layer, whose motion plays here. Its parameters and actions join this file's.
            include: Option<String>,
            /// For names of clips that the included file uses, the clips that are meant.
            clips: Named<String>,
            /// Makes a clip additive.
            difference_from: Option<ReferenceEntry>,
            /// Whether left and right are swapped, in its clips and in the sided names that it has.
            mirrored: bool,
            /// Below 0 it plays backwards.
            speed: Option<f32>,
            /// A parameter that also scales the speed of a state or an action.
            speed_from: Option<String>,
            /// A float parameter that gives the share of a state's length to show, from 0 to 1.
            time_from: Option<String>,
            /// What happens at the end of a state or an action.
            repeat: Option<RepeatMode>,
            /// The start and the end of the part of a clip that is played.
            range: Option<[f32; 2]>,
            /// For each name, its times in a clip.
            events: Named<OneOrMore<ShortOr<f32, EventEntry>>>,
            /// For each name, its spans in a clip.
            windows: Named<Spans>,
            /// For each name, a number that changes over a clip.
            curves: Named<CurveEntry>,
            /// For each name, its times in a clip.
            sync_markers: Named<OneOrMore<f32>>,
            /// The nodes whose footfalls become sync markers.
            sync_feet: Vec<NodeEntry>,
            /// For a state or an action, in place of the file's.
            root_motion: Option<ShortOr<NodeEntry, RootMotionEntry>>,
            /// The layer that an action plays on. The default is the first.
            layer: Option<String>,
            /// The time in which an action blends in. The default is 0.1.
            blend_in: Option<f32>,
            /// The time in which an action blends out. The default is 0.2.
            blend_out: Option<f32>,
            /// Whether an action's blend in is inertial.
            inertial: bool,
        }
    }
}

union! {
    /// A place in a blend space.
    Place, "a number or [x, y]" {
        /// In one dimension.
        number => Along(f32),
        /// In two.
        list => Point([f32; 2]),
    }
}

union! {
    /// The pose that an additive clip is the difference from.
    ReferenceEntry, r#""start", "rest" or an object"# {
        /// One that has a name.
        text => Named(ReferenceName),
        /// A moment of any clip.
        object => Frame(FrameEntry),
    }
}

names! {
    /// A pose that has a name.
    ReferenceName, "reference" {
        /// The clip's own first pose.
        Start,
        /// The rest pose.
        Rest,
    }
}

names! {
    /// What happens at the end of a motion.
    RepeatMode, "repeat mode" {
        /// It starts again.
        Loop,
        /// It holds its last pose.
        Once,
        /// It plays back to its start, and so on.
        PingPong,
    }
}

object! {
    /// An event that carries a value.
    EventEntry {
        required {
            /// In the clip.
            time: f32,
        }
        optional {
            /// What it carries.
            value: Option<ValueEntry>,
        }
    }
}

union! {
    /// What an event carries.
    ValueEntry, "a number, or text in quotes" {
        /// Such as a blow's damage.
        number => Number(f32),
        /// Such as a sound's name.
        text => Text(String),
    }
}

union! {
    /// A number that changes over a clip.
    CurveEntry, "a number, or a list of [time, value]" {
        /// The same throughout.
        number => Constant(f32),
        /// Times and values, joined by straight lines.
        list => Keys(Vec<[f32; 2]>),
    }
}

/// The starts and ends of a window.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Spans {
    /// It opens once.
    One([f32; 2]),
    /// It opens several times.
    More(Vec<[f32; 2]>),
}

impl Spans {
    /// The spans, however they were written.
    pub fn as_slice(&self) -> &[[f32; 2]] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::More(all) => all,
        }
    }
}

/// Both forms are lists, so their items tell them apart.
impl<'de> Deserialize<'de> for Spans {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let items = Vec::<Place>::deserialize(source)?;
        if let [Place::Along(start), Place::Along(end)] = items[..] {
            return Ok(Self::One([start, end]));
        }
        let span = |item: &Place| match item {
            Place::Point(span) => Some(*span),
            Place::Along(_) => None,
        };
        let spans = items
            .iter()
            .map(span)
            .collect::<Option<Vec<_>>>()
            .filter(|spans| !spans.is_empty());
        spans
            .map(Self::More)
            .ok_or_else(|| D::Error::custom("expected [start, end], or a list of those"))
    }
}

object! {
    /// Which node's travel moves the character, and which parts of it.
    RootMotionEntry {
        required {
            /// The node.
            node: NodeEntry,
        }
        optional {
            /// The default is x and z.
            axes: Option<Vec<Axis>>,
            /// Whether its turning about y is taken too.
            turning: bool,
            /// Whether a state's travel counts in full while it fades.
            unblended: bool,
        }
    }
}

names! {
    /// One of the model's axes.
    Axis, "axis" {
        /// To its left.
        X,
        /// Up.
        Y,
        /// Forwards.
        Z,
    }
}

object! {
    /// Which takes are matched.
    MatchingEntry {
        optional {
            /// Only those with this tag. The default is those that have none.
            tag: Option<String>,
        }
    }
}

impl MotionEntry {
    /// Appends each motion that includes a file, with its origin.
    pub(super) fn list_includes<'a>(
        &'a self,
        origin: Origin,
        found: &mut Vec<(&'a MotionSettings, Origin)>,
    ) {
        let Self::Full(own) = self else { return };
        for (key, list) in [
            ("gaits", &own.gaits),
            ("random", &own.random),
            ("motions", &own.motions),
        ] {
            for (index, inner) in list.iter().flatten().enumerate() {
                inner.list_includes(origin.key(key).index(index), found);
            }
        }
        for (_, inner, origin) in own
            .states
            .iter()
            .flat_map(|states| states.sorted(&origin.key("states")))
        {
            inner.list_includes(origin, found);
        }
        found.extend(own.include.is_some().then_some((&**own, origin)));
    }
}
