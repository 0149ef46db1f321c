//! Stretching a window's travel and turn so that it ends on a goal.

use crate::animator::evaluate::curves::weight_of_layer;
use crate::animator::state::playback::{Playback, Warp};
use crate::animator::state::playing::Playing;
use crate::animator::state::view::View;
use crate::clip::root_path::Displacement;
use crate::clip::within_half_a_turn;

/// A window that is still open after this many edges of its clips never closes.
const MOST_EDGES: usize = 16;
/// How much of a correction is spread by time and not by the clip's own movement, which lets a clip
/// that has stopped, or never moves, still follow its goal.
const SHARE_BY_TIME: f64 = 0.05;

/// The next piece's root motion, if a layer is warping. It is then that layer's alone.
#[inline]
pub(super) fn travel(view: View<'_>, seconds: f64) -> Option<Displacement> {
    view.playback
        .extras
        .as_ref()
        .filter(|_| view.playback.has_layer_extras())?
        .layers
        .iter()
        .enumerate()
        .rev()
        .find_map(|(layer, extras)| {
            if extras.warps.is_empty() || weight_of_layer(view, layer) <= 0.0 {
                return None;
            }
            let playing = view.playing(layer, view.foremost(layer));
            // Of windows that overlap, the one that closes first is met first.
            let open = extras
                .warps
                .iter()
                .filter_map(|warp| Some((until_closed(&playing, warp)?, warp.goal)));
            let (distance, goal) = open.min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some(warped(&playing, goal, distance, seconds))
        })
}

/// Keeps the goals where they are in the world while the character moves.
#[inline]
pub(super) fn come_nearer(playback: &mut Playback, travel: Displacement) {
    if !playback.has_layer_extras() {
        return;
    }
    let layers = playback
        .extras
        .iter_mut()
        .flat_map(|extras| &mut extras.layers);
    for warp in layers.flat_map(|extras| &mut extras.warps) {
        warp.goal = travel.inverse().then(warp.goal);
    }
}

/// The distance in phase to the end of a warp's window, if that is open.
fn until_closed(playing: &Playing<'_>, warp: &Warp) -> Option<f64> {
    let is_open =
        playing.playhead.state == warp.state && playing.open_windows(0.0) & warp.window_bit != 0;
    is_open
        .then(|| until_edges(playing, warp.window_bit))
        .flatten()
        .map(|[_, end]| end)
}

/// The distances in phase at which a window is next open, and at which it then closes.
pub(in crate::animator) fn until_edges(playing: &Playing<'_>, window_bit: u32) -> Option<[f64; 2]> {
    let is_open = |distance: f64| playing.open_windows(distance) & window_bit != 0;
    let edges = std::iter::successors(Some(0.0), |&after| {
        Some(playing.next_window_edge(window_bit, after))
    });
    let mut edges = edges.take(MOST_EDGES).take_while(|edge| edge.is_finite());
    Some([
        edges.find(|&edge| is_open(edge))?,
        edges.find(|&edge| !is_open(edge))?,
    ])
}

/// Each piece makes up as much of what the clip would miss the goal by as it has of the clip's
/// remaining movement, so planted feet stay planted. The last piece has all of it.
fn warped(playing: &Playing<'_>, goal: Displacement, distance: f64, seconds: f64) -> Displacement {
    let now = playing.playhead.phase;
    let reached = playing.step(seconds).reached;
    let end = playing.phase_after(distance);
    let piece = playing.travel(now, reached);
    let rest = playing.travel(reached, end);

    let by_time = if seconds > 0.0 {
        (seconds / playing.seconds_over(distance)).min(1.0)
    } else {
        0.0
    };
    let share = |own: f64, later: f64| {
        let timed = SHARE_BY_TIME * (own + later) + 1e-6;
        (own + timed * by_time) / (own + later + timed)
    };
    let unwarped = piece.then(rest);
    let mut miss = goal.translation - unwarped.translation;
    if playing.state().root_motion.is_none_or(|root| !root.axes.y) {
        miss.y = 0.0;
    }
    Displacement {
        translation: piece.translation
            + miss * share(piece.translation.length(), rest.translation.length()),
        turn: piece.turn
            + within_half_a_turn(goal.turn - unwarped.turn)
                * share(piece.turn.abs(), rest.turn.abs()),
    }
}
