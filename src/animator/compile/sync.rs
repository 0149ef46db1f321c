//! Keeping a state's clips in step by their sync markers.

use super::clip::{Draft, Named};
use crate::animator::graph::clip_node::Marker;
use crate::animator::graph::name::Name;
use crate::error::{Error, require};

/// The most cycles of markers that a state's cycle may need to fit all its clips.
const MOST_CYCLES: usize = 64;
/// Of all a state's clips, in one cycle.
const MOST_MARKERS: usize = 1 << 16;

/// Comes before clips are [repeated](Draft::repeat), with how many markers they would then have.
pub(super) fn require_room(place: &str, markers: usize) -> Result<(), Error> {
    require!(
        markers <= MOST_MARKERS,
        place,
        "to keep in step, its clips would repeat over {MOST_MARKERS} sync markers in a cycle"
    );
    Ok(())
}

impl Draft {
    /// Makes the clip go round this many times as often in a cycle of the state.
    pub fn repeat(&mut self, times: u16) {
        self.node.loops *= times;
        self.node.seconds *= f64::from(times);
        let mut markers = Vec::new();
        for marker in &self.markers {
            markers.extend(in_each_loop(marker.at, times).map(|at| Named {
                at,
                ..marker.clone()
            }));
        }
        markers.sort_by(|a, b| a.at.total_cmp(&b.at));
        self.markers = markers;
    }

    fn marker_names(&self) -> Vec<&str> {
        self.markers
            .iter()
            .map(|marker| marker.name.as_str())
            .collect()
    }

    /// How many times its markers go through their cycle of names: 2 for left, right, left, right.
    fn marker_cycles(&self) -> usize {
        let names = self.marker_names();
        let repeats = |&period: &usize| {
            names.len().is_multiple_of(period) && names[period..] == names[..names.len() - period]
        };
        (1..names.len())
            .find(repeats)
            .map_or(1, |period| names.len() / period)
    }
}

/// A share of one loop, as shares of a cycle of several.
pub(super) fn in_each_loop(share: f64, loops: u16) -> impl Iterator<Item = f64> {
    (0..loops).map(move |index| (share + f64::from(index)) / f64::from(loops))
}

/// Loops the marked clips until all have as many cycles of markers: a run of one stride goes round
/// twice beside a walk of two.
pub(super) fn even_out_cycles(place: &str, drafts: &mut [Draft]) -> Result<(), Error> {
    let mut marked: Vec<&mut Draft> = drafts
        .iter_mut()
        .filter(|draft| !draft.markers.is_empty())
        .collect();
    let cycles: Vec<usize> = marked.iter().map(|draft| draft.marker_cycles()).collect();
    let most = cycles.iter().copied().max().unwrap_or(1);
    let fits_all = |common: &usize| cycles.iter().all(|&own| common.is_multiple_of(own));
    let Some(common) = (most..=most.max(MOST_CYCLES)).find(fits_all) else {
        let reason = format!(
            "its clips have {cycles:?} cycles of sync markers, which do not meet within {MOST_CYCLES}"
        );
        return Err(Error::invalid(place, reason));
    };
    let mut markers = 0;
    for (draft, own) in marked.iter_mut().zip(cycles) {
        require!(
            common / own <= MOST_CYCLES,
            place,
            "one clip has over {MOST_CYCLES} times as many sync markers as another"
        );
        markers += draft.markers.len() * (common / own);
        require_room(place, markers)?;
        draft.repeat((common / own) as u16);
    }
    Ok(())
}

/// Sets each clip's sync points, so that all reach the first marked clip's markers together. One
/// without markers plays evenly beside that clip.
pub(super) fn align(place: &str, drafts: &mut [Draft]) -> Result<(), Error> {
    let Some(leader) = drafts.iter().position(|draft| !draft.markers.is_empty()) else {
        return Ok(());
    };
    for index in 0..drafts.len() {
        let leading = &drafts[leader];
        let name = drafts[index].node.clip.name();
        let marked = if drafts[index].markers.is_empty() {
            leading
        } else {
            &drafts[index]
        };
        let own = marked.marker_names();
        let wanted = leading.marker_names();
        let count = own.len();
        let matches = |&first: &usize| own[first..].iter().chain(&own[..first]).eq(&wanted);
        let Some(first) = (0..count).find(matches) else {
            let leader = leading.node.clip.name();
            let reason = format!(
                "the sync markers of {name:?} are {own:?}, and those of {leader:?} are {wanted:?}"
            );
            return Err(Error::invalid(place, reason));
        };
        let points: Vec<f64> = (first..=first + count)
            .map(|at| marked.markers[at % count].at + (at / count) as f64)
            .collect();
        require!(
            points.is_sorted_by(|a, b| a < b),
            place,
            "two sync markers of {name:?} are at the same time"
        );
        drafts[index].node.sync_points = points;
    }
    Ok(())
}

/// The state's own markers, which are those of its first marked clip.
pub(super) fn state_markers(drafts: &[Draft]) -> Vec<Marker> {
    let Some(Draft { node, markers, .. }) = drafts.iter().find(|draft| !draft.markers.is_empty())
    else {
        return Vec::new();
    };
    let marker = |marker: &Named<f64>| Marker {
        phase: node.phase_of(marker.at),
        name: Name::new(&marker.name),
    };
    markers.iter().map(marker).collect()
}
