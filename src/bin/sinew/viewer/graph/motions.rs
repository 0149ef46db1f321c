//! The kinds of motion in a graph file, and making one of another.

use sinew::documents::{MatchingEntry, MotionEntry, MotionSettings, Named, Place};

#[derive(Clone, Copy, PartialEq)]
pub enum MotionKind {
    Nothing,
    Clip,
    Line,
    Plane,
    BySpeed,
    Gaits,
    Random,
    Select,
    Machine,
    Matching,
    Include,
}

pub const KINDS: [(MotionKind, &str); 11] = [
    (MotionKind::Nothing, "Nothing"),
    (MotionKind::Clip, "A clip"),
    (MotionKind::Line, "A blend along a line"),
    (MotionKind::Plane, "A blend in a plane"),
    (MotionKind::BySpeed, "A blend by speed"),
    (MotionKind::Gaits, "Gaits"),
    (MotionKind::Random, "One at random"),
    (MotionKind::Select, "One by number"),
    (MotionKind::Machine, "A machine"),
    (MotionKind::Matching, "Motion matching"),
    (MotionKind::Include, "Another file"),
];

impl MotionKind {
    pub fn of(own: &MotionSettings) -> Self {
        let has = [
            (Self::Clip, own.clip.is_some()),
            (Self::Line, own.blend_1d.is_some()),
            (Self::Plane, own.blend_2d.is_some()),
            (Self::BySpeed, own.blend_by_speed.is_some()),
            (Self::Gaits, own.gaits.is_some()),
            (Self::Random, own.random.is_some()),
            (Self::Select, own.select.is_some()),
            (Self::Machine, own.states.is_some()),
            (Self::Matching, own.matching.is_some()),
            (Self::Include, own.include.is_some()),
        ];
        has.into_iter()
            .find(|own| own.1)
            .map_or(Self::Nothing, |own| own.0)
    }

    pub fn label(self) -> &'static str {
        KINDS
            .iter()
            .find(|own| own.0 == self)
            .map_or("", |own| own.1)
    }
}

/// Any motion as an object. That of nothing has no kind.
pub fn full(entry: &MotionEntry) -> MotionSettings {
    let mut own = MotionSettings::new();
    match entry {
        MotionEntry::Nothing => {}
        MotionEntry::Clip(name) => own.clip = Some(name.clone()),
        MotionEntry::Full(full) => own = (**full).clone(),
    }
    own
}

/// In its shortest form.
pub fn short(own: MotionSettings) -> MotionEntry {
    let alone = own
        .clip
        .clone()
        .map(MotionEntry::Clip)
        .filter(|alone| full(alone) == own);
    match MotionKind::of(&own) {
        MotionKind::Nothing => MotionEntry::Nothing,
        _ => alone.unwrap_or(MotionEntry::Full(Box::new(own))),
    }
}

/// Those that it blends or chooses among.
pub fn inner_mut(own: &mut MotionSettings) -> Option<&mut Vec<MotionEntry>> {
    (own.motions.as_mut())
        .or(own.gaits.as_mut())
        .or(own.random.as_mut())
}

/// It and all within it, outermost first.
pub fn visit(entry: &mut MotionEntry, visitor: &mut impl FnMut(&mut MotionEntry)) {
    visitor(entry);
    if let MotionEntry::Full(own) = entry {
        inner_mut(own)
            .into_iter()
            .flatten()
            .for_each(|inner| visit(inner, visitor));
        let states = own.states.iter_mut().flat_map(|states| &mut states.entries);
        states.for_each(|(_, inner)| visit(inner, visitor));
    }
}

/// Each once, in order.
pub fn clips_of(entry: &MotionEntry) -> Vec<String> {
    let mut clips = Vec::new();
    visit(&mut entry.clone(), &mut |own| {
        let clip = full(own).clip.filter(|clip| !clips.contains(clip));
        clips.extend(clip);
    });
    clips
}

/// Adds a clip to a blend or a choice, at a free place. Gives whether it is one.
pub fn add_clip(own: &mut MotionSettings, clip: &str) -> bool {
    let kind = MotionKind::of(own);
    let Some(motions) = inner_mut(own) else {
        return false;
    };
    let taken = Vec::from_iter(motions.iter().filter_map(|own| full(own).at));
    let around = [[0.0, 1.0], [1.0, 0.0], [-1.0, 0.0], [0.0, -1.0]];
    let rings = (0..=u8::MAX)
        .flat_map(|ring| around.map(|way| way.map(|own: f32| own * f32::from(ring) + 0.0)));
    let mut new = full(&MotionEntry::Clip(clip.to_owned()));
    new.at = match kind {
        MotionKind::Line => {
            let places = taken.iter().map(|place| point_of(place)[0]);
            Some(Place::Along(
                places.reduce(f32::max).map_or(0.0, |last| last + 1.0),
            ))
        }
        MotionKind::Plane => rings.map(Place::Point).find(|place| !taken.contains(place)),
        _ => None,
    };
    motions.push(short(new));
    true
}

pub fn point_of(place: &Place) -> [f32; 2] {
    match *place {
        Place::Along(x) => [x, 0.0],
        Place::Point(point) => point,
    }
}

/// A motion of this kind, with `clips`, and with what `old` has for the motion around it. `parameter` names one that it needs, given
/// a name that would suit.
pub fn converted(
    old: &MotionSettings,
    kind: MotionKind,
    clips: &[String],
    mut parameter: impl FnMut(&str) -> String,
) -> MotionSettings {
    let mut own = MotionSettings::new();
    (own.note, own.at, own.chance) = (old.note.clone(), old.at.clone(), old.chance);
    (own.layer, own.blend_in, own.blend_out) = (old.layer.clone(), old.blend_in, old.blend_out);
    (own.mirrored, own.inertial) = (old.mirrored, old.inertial);
    match kind {
        MotionKind::Nothing | MotionKind::Include => {}
        MotionKind::Clip => own.clip = clips.first().cloned(),
        MotionKind::Line => own.blend_1d = Some(parameter("blend")),
        MotionKind::Plane => own.blend_2d = Some(["x", "y"].map(&mut parameter)),
        MotionKind::BySpeed => own.blend_by_speed = Some(parameter("speed")),
        MotionKind::Select => own.select = Some(parameter("choice")),
        MotionKind::Gaits => own.gaits = Some(Vec::new()),
        MotionKind::Random => own.random = Some(Vec::new()),
        MotionKind::Matching => own.matching = Some(MatchingEntry::new()),
        MotionKind::Machine => {
            let states = clips
                .iter()
                .map(|clip| (state_name(clip), MotionEntry::Clip(clip.clone())));
            own.states = Some(Named::from_iter(states));
            own.start = clips.first().map(|clip| state_name(clip));
        }
    }
    own.motions = matches!(
        kind,
        MotionKind::Line | MotionKind::Plane | MotionKind::BySpeed | MotionKind::Select
    )
    .then(Vec::new);
    clips.iter().for_each(|clip| _ = add_clip(&mut own, clip));
    own
}

/// A name that a state can have, which a clip's may not be.
pub fn state_name(wanted: &str) -> String {
    match wanted.trim() {
        "" | "*" | "note" => "state".to_owned(),
        name => name.replace('/', " "),
    }
}
