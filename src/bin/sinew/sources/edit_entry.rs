//! A clip's edits as a document has them.

use anyhow::{Result, ensure};
use sinew::documents::{CurveEntry, EditEntry, Spans, TravelName};

use super::clip_edit::{ClipEdit, Cue, TravelEdit};

impl ClipEdit {
    pub fn from_entry(entry: &EditEntry) -> Result<Self> {
        let name = entry.name.clone().unwrap_or_default();
        ensure!(!(entry.copy && name.is_empty()), r#"a copy needs a "name""#);
        ensure!(!name.contains('='), "a clip's name cannot have = in it");
        ensure!(
            entry.start.is_none_or(|own| own >= 0.0),
            r#""start" is below 0"#
        );
        ensure!(
            entry.speed.is_none_or(|own| own > 0.0),
            r#""speed" must be above 0"#
        );
        let cue = |name: &String, start: f32, end: Option<f32>| Cue {
            name: name.clone(),
            start,
            end,
        };
        let mut cues = Vec::new();
        for (name, times) in entry.events.iter().flat_map(|own| &own.entries) {
            cues.extend(times.as_slice().iter().map(|&time| cue(name, time, None)));
        }
        for (name, spans) in entry.windows.iter().flat_map(|own| &own.entries) {
            cues.extend(
                spans
                    .as_slice()
                    .iter()
                    .map(|&[start, end]| cue(name, start, Some(end))),
            );
        }
        let curves = entry
            .curves
            .entries
            .iter()
            .map(|(name, curve)| match curve {
                CurveEntry::Constant(value) => (name.clone(), vec![[0.0, *value]]),
                CurveEntry::Keys(keys) => (name.clone(), keys.clone()),
            });
        Ok(Self {
            name,
            is_dropped: entry.drop,
            start: entry.start.unwrap_or(0.0),
            end: entry.end,
            speed: entry.speed.unwrap_or(1.0),
            smooth: entry.smooth,
            straighten: entry.straighten,
            zero_heading: entry.zero_heading,
            close_loop: entry.close_loop,
            lock_feet: entry.lock_feet,
            travel_edit: match entry.travel {
                None => TravelEdit::AsMade,
                Some(TravelName::InPlace) => TravelEdit::InPlace,
                Some(_) => TravelEdit::OnRoot,
            },
            resample: entry.resample,
            looping: entry.looping,
            cues: (entry.events.is_some() || entry.windows.is_some()).then_some(cues),
            curves: curves.collect(),
        })
    }

    /// The entry keeps its notes, and all of its form if it says the same.
    pub fn write_to(&self, entry: &mut EditEntry) {
        let old = Self::from_entry(entry).unwrap_or_default();
        if old == *self {
            return;
        }
        entry.name = Some(self.name.clone()).filter(|name| !name.is_empty());
        entry.drop = self.is_dropped;
        (entry.start, entry.end) = (Some(self.start).filter(|&own| own > 0.0), self.end);
        entry.speed = Some(self.speed).filter(|&own| own != 1.0);
        (entry.smooth, entry.straighten) = (self.smooth, self.straighten);
        (entry.zero_heading, entry.close_loop) = (self.zero_heading, self.close_loop);
        (entry.lock_feet, entry.resample, entry.looping) =
            (self.lock_feet, self.resample, self.looping);
        entry.travel = match self.travel_edit {
            TravelEdit::AsMade => None,
            TravelEdit::InPlace => Some(TravelName::InPlace),
            TravelEdit::OnRoot => Some(TravelName::OnRoot),
        };
        if old.cues != self.cues {
            self.write_cues(entry);
        }
        if old.curves != self.curves {
            let curves = self.curves.iter();
            entry.curves.entries = curves
                .map(|(name, keys)| (name.clone(), CurveEntry::Keys(keys.clone())))
                .collect();
        }
    }

    fn write_cues(&self, entry: &mut EditEntry) {
        let (mut events, mut windows) = (
            entry.events.take().unwrap_or_default(),
            entry.windows.take().unwrap_or_default(),
        );
        let Some(cues) = &self.cues else { return };
        (events.entries, windows.entries) = Default::default();
        for cue in cues {
            let alike = cues
                .iter()
                .filter(|own| (own.label(), own.kind()) == (cue.label(), cue.kind()));
            let spans = Vec::from_iter(alike.clone().filter_map(|own| Some([own.start, own.end?])));
            match spans[..] {
                [] => events.insert(cue.label(), alike.map(|own| own.start).collect()),
                [only] => windows.insert(cue.label(), Spans::One(only)),
                _ => windows.insert(cue.label(), Spans::More(spans)),
            }
        }
        entry.windows = Some(windows).filter(|own| !own.entries.is_empty());
        entry.events =
            Some(events).filter(|own| !own.entries.is_empty() || entry.windows.is_none());
    }
}
