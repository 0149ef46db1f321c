//! A machine as boxes and arrows, which the pointer selects, moves and links.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use egui::emath::TSTransform;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2,
    pos2, vec2,
};
use sinew::documents::{MotionEntry, OneOrMore, ParameterType, TransitionEntry};
use sinew::import::printable;

use super::activity::Activity;
use super::arrows::{is_near, paint_arrow, path_between};
use super::names::Names;
use super::selection::{DraggedClip, Selection};
use super::transition_form::in_words;
use crate::viewer::graph::motions::{self, MotionKind};
use crate::viewer::graph::{ANY, Board, Scope, arranged, first_part};
use crate::viewer::panels::theme;

const CELL: Vec2 = vec2(160.0, 84.0);
const BOX: Vec2 = vec2(112.0, 36.0);
/// Boxes are dropped on multiples of this.
const GRID: f32 = 4.0;
const ZOOMS: [f32; 2] = [0.12, 2.0];
const BOX_FILL: Color32 = Color32::from_rgb(48, 51, 60);

/// What a click on a box has asked for.
pub enum Request {
    Play(String),
    Enter(String),
}

#[derive(Default)]
pub struct Canvas {
    /// From each machine's own space to the canvas. One that has none is fitted into view.
    views: HashMap<Scope, TSTransform>,
    /// The boxes and the arrows that were last laid out, and the cells that came of that.
    laid_out: (Vec<String>, Vec<[usize; 2]>, Vec<Vec2>),
    /// Where the pointer holds a box, from its middle.
    grip: Vec2,
    /// A state to bring to the middle.
    wanted: Option<String>,
}

/// One frame of it.
pub struct Diagram<'a> {
    pub board: &'a mut Board,
    pub selection: &'a mut Selection,
    pub names: &'a mut Names,
    pub activity: &'a Activity,
    /// The JSON path of the graph's mistake, and its message.
    pub fault: Option<(&'a str, String)>,
    /// A state to add in the middle of the view.
    pub added: Option<(String, MotionEntry)>,
}

type Places = BTreeMap<String, Pos2>;

impl Canvas {
    pub fn fit(&mut self, scope: &Scope) {
        self.views.remove(scope);
    }

    pub fn look_at(&mut self, state: &str) {
        self.wanted = Some(state.to_owned());
    }

    pub fn show(&mut self, ui: &mut Ui, diagram: &mut Diagram<'_>) -> Option<Request> {
        let (rect, background) =
            ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        background.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Diagram"));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 3.0, theme::WELL);
        let arrows = arrows_of(diagram.board);
        let places = self.places(diagram.board, &arrows);
        let to_screen = TSTransform::from_translation(rect.min.to_vec2())
            * self.view(ui, &background, &diagram.board.scope, &places);
        let box_of = |name: &str| Some(to_screen * Rect::from_center_size(*places.get(name)?, BOX));
        let before = diagram.board.clone();

        if background.clicked() {
            *diagram.selection = Selection::Nothing;
        }
        let paths = arrows
            .iter()
            .filter_map(|ends| Some((ends, path_between([box_of(&ends[0])?, box_of(&ends[1])?]))));
        diagram.arrows(&painter, &background, paths.collect());
        let mut request = None;
        for name in places.keys() {
            let Some(place) = box_of(name).filter(|own| own.intersects(rect)) else {
                continue;
            };
            let response = ui.interact(
                place.intersect(rect),
                ui.scope_id().with(name),
                Sense::CLICK | Sense::DRAG,
            );
            let origin = ui.input(|input| input.pointer.press_origin());
            if let Some(origin) = origin.filter(|_| response.drag_started()) {
                self.grip = origin - place.center();
            }
            if let Some(pointer) = response
                .interact_pointer_pos()
                .filter(|_| response.dragged() && diagram.board.has_transitions())
            {
                let to = to_screen.inverse() * (rect.clamp(pointer) - self.grip);
                diagram
                    .board
                    .machine_mut()
                    .positions
                    .insert(name, snapped(to));
            }
            request = diagram.state(&painter, response, place, name).or(request);
            if diagram.board.has_transitions()
                && let Some(at) = link(ui, &painter, place, name)
                && let Some(to) = places
                    .keys()
                    .find(|own| *own != ANY && box_of(own).is_some_and(|own| own.contains(at)))
            {
                diagram.add_transition(name, to);
            }
        }
        let dropped = background
            .dnd_release_payload::<DraggedClip>()
            .zip(ui.ctx().pointer_latest_pos());
        let dropped = dropped.map(|(clip, at)| {
            (
                (clip.0.clone(), MotionEntry::Clip(clip.0.clone())),
                to_screen.inverse() * at,
            )
        });
        let view = to_screen.inverse() * rect;
        let added = (diagram.added.take())
            .map(|own| (own, free_place(places.values(), view.center(), view)));
        if let Some(((name, motion), at)) = dropped.or(added) {
            *diagram.selection =
                Selection::State(diagram.board.add_state(&name, motion, snapped(at)));
            if diagram.board.has_transitions() && !places.contains_key(ANY) {
                let corner = free_place(places.values().chain([&at]), view.min + 0.7 * BOX, view);
                diagram
                    .board
                    .machine_mut()
                    .positions
                    .insert(ANY, snapped(corner));
            }
        }
        if diagram.board.states().is_empty() {
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Drag a clip here",
                FontId::proportional(14.0),
                theme::FAINT,
            );
        }
        // The others would be laid out anew around what has changed.
        if *diagram.board != before && diagram.board.has_transitions() {
            for (name, &place) in &places {
                let positions = &mut diagram.board.machine_mut().positions;
                positions.insert(name, positions.get(name).copied().unwrap_or(snapped(place)));
            }
        }
        request
    }

    /// Of the boxes' middles. Those without a saved position are laid out, below the others.
    fn places(&mut self, board: &Board, arrows: &BTreeSet<[String; 2]>) -> Places {
        let has_any = board.has_transitions()
            && (board.states().len() > 1 || arrows.iter().any(|own| own[0] == ANY));
        let names = board
            .states()
            .iter()
            .map(|own| own.0.as_str())
            .chain(has_any.then_some(ANY));
        let saved = HashMap::<_, _>::from_iter(
            board
                .machine()
                .positions
                .entries
                .iter()
                .map(|(name, at)| (name.as_str(), Pos2::from(*at))),
        );
        let mut places = Places::from_iter(
            names
                .clone()
                .filter_map(|name| Some((name.to_owned(), *saved.get(name)?))),
        );
        let loose = Vec::from_iter(
            names
                .filter(|name| !places.contains_key(*name))
                .map(str::to_owned),
        );
        let index = HashMap::<_, _>::from_iter(loose.iter().zip(0_usize..));
        let links = arrows
            .iter()
            .filter_map(|[from, to]| Some([*index.get(from)?, *index.get(to)?]));
        let links = BTreeSet::from_iter(
            links
                .filter(|[a, b]| a != b)
                .map(|[a, b]| [a.min(b), a.max(b)]),
        );
        let links = Vec::from_iter(links);
        if (&self.laid_out.0, &self.laid_out.1) != (&loose, &links) {
            let cells = arranged(loose.len(), &links)
                .into_iter()
                .map(|cell| vec2(cell.x, cell.y));
            self.laid_out = (loose, links.clone(), cells.collect());
        }
        let taken = Rect::from_points(&Vec::from_iter(places.values().copied()));
        let corner = if places.is_empty() {
            Pos2::ZERO
        } else {
            taken.left_bottom() + vec2(0.0, CELL.y)
        };
        let (loose, _, cells) = &self.laid_out;
        places.extend(
            loose
                .iter()
                .zip(cells)
                .map(|(name, &cell)| (name.clone(), corner + cell * CELL)),
        );
        places
    }

    /// Pans and zooms.
    fn view(
        &mut self,
        ui: &Ui,
        background: &Response,
        scope: &Scope,
        places: &Places,
    ) -> TSTransform {
        let rect = background.rect;
        let view = self.views.entry(scope.clone()).or_insert_with(|| {
            let points = Vec::from_iter(
                places
                    .values()
                    .copied()
                    .chain(places.is_empty().then_some(Pos2::ZERO)),
            );
            let all = Rect::from_points(&points).expand2(0.7 * BOX);
            let zoom = (rect.size() / all.size()).min_elem().clamp(ZOOMS[0], 1.0);
            TSTransform::new(rect.size() / 2.0 - all.center().to_vec2() * zoom, zoom)
        });
        if let Some(place) = self.wanted.take().and_then(|name| places.get(&name)) {
            *view = TSTransform::from_translation(rect.size() / 2.0 - place.to_vec2());
        }
        view.translation += background.drag_delta();
        if let Some(pointer) = ui
            .ctx()
            .pointer_latest_pos()
            .filter(|_| background.contains_pointer())
        {
            let factor = ui
                .input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
            let (at, zoom) = (
                pointer - rect.min,
                (view.scaling * factor).clamp(ZOOMS[0], ZOOMS[1]),
            );
            *view = TSTransform::new(at - (at - view.translation) * (zoom / view.scaling), zoom);
        }
        *view
    }
}

fn arrows_of(board: &Board) -> BTreeSet<[String; 2]> {
    let ends = board.transitions().iter().flat_map(|own| {
        (own.from.as_slice().iter())
            .map(|from| [from, &own.to].map(|name| first_part(name).to_owned()))
    });
    ends.collect()
}

fn snapped(place: Pos2) -> [f32; 2] {
    [place.x, place.y].map(|own| (own / GRID).round() * GRID + 0.0)
}

/// The free place in view that is nearest to `wanted`.
fn free_place<'a>(taken: impl Iterator<Item = &'a Pos2> + Clone, wanted: Pos2, view: Rect) -> Pos2 {
    let around =
        (-8..=8_i8).flat_map(|row| (-8..=8_i8).map(move |column| vec2(column.into(), row.into())));
    let is_free = |own: &Pos2| {
        taken
            .clone()
            .all(|&other| ((*own - other).abs() / CELL).max_elem() > 0.8)
    };
    let cost = |own: &Pos2| {
        own.distance(wanted) + 1e4 * f32::from(!view.shrink2(BOX / 2.0).contains(*own))
    };
    let free = around.map(|cell| wanted + cell * CELL).filter(is_free);
    free.min_by(|a, b| cost(a).total_cmp(&cost(b)))
        .unwrap_or(wanted)
}

/// The knob that a transition is drawn from. Gives where that was let go.
fn link(ui: &Ui, painter: &Painter, place: Rect, name: &str) -> Option<Pos2> {
    let middle = place.right_center();
    let reach =
        Rect::from_center_size(middle, Vec2::splat((0.5 * place.height()).clamp(8.0, 20.0)));
    let knob = ui.interact(
        reach.intersect(painter.clip_rect()),
        ui.scope_id().with((name, "link")),
        Sense::DRAG,
    );
    knob.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::Role::Button,
            true,
            printable(format!("Link from {name}")),
        )
    });
    let color = if knob.hovered() || knob.dragged() {
        theme::KEY
    } else {
        theme::FAINT
    };
    painter.circle(
        middle,
        0.2 * reach.height(),
        theme::WELL,
        Stroke::new(1.5, color),
    );
    let pointer = ui.ctx().pointer_latest_pos()?;
    if knob.dragged() && pointer != middle {
        paint_arrow(painter, vec![middle, pointer], Stroke::new(2.0, theme::KEY));
    }
    let is_let_go = knob.drag_stopped() && !reach.contains(pointer);
    knob.on_hover_text("Drag to another state for a transition");
    is_let_go.then_some(pointer)
}

impl Diagram<'_> {
    /// The mistake's message, if it lies at this JSON path or within it.
    fn fault_at(&self, place: &str) -> Option<&str> {
        let (own, message) = self.fault.as_ref()?;
        let rest = own.strip_prefix(place)?;
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some(message)
    }

    /// One from any state must wait for something, so it gets a trigger.
    fn add_transition(&mut self, from: &str, to: &str) {
        let mut transition = TransitionEntry::new(OneOrMore::One(from.to_owned()), to.to_owned());
        if from == ANY {
            transition.on = OneOrMore::One(
                self.names
                    .find_or_add(&to.to_lowercase(), ParameterType::Trigger),
            );
        }
        self.board.add_transition(transition);
        *self.selection = Selection::Arrow([from, to].map(str::to_owned));
    }

    /// While a state is selected, the arrows of the others are dimmed.
    fn arrows(
        &mut self,
        painter: &Painter,
        background: &Response,
        paths: Vec<(&[String; 2], Vec<Pos2>)>,
    ) {
        let pointer = background.hover_pos().or(background.interact_pointer_pos());
        let hovered = paths
            .iter()
            .rfind(|(_, path)| pointer.is_some_and(|at| is_near(at, path)))
            .map(|own| own.0);
        let machine = self.board.place_of(None);
        let wrong = (0..self.board.transitions().len()).find(|index| {
            self.fault_at(&format!("{machine}.transitions[{index}]"))
                .is_some()
        });
        for (ends, path) in paths {
            let glow = self.activity.glows.get(ends).copied().unwrap_or(0.0);
            let (width, color) = match &*self.selection {
                _ if wrong.is_some_and(|index| self.board.between(ends).contains(&index)) => {
                    (2.4, theme::ERROR)
                }
                Selection::Arrow(own) if own == ends => (2.4, theme::ACCENT),
                _ if hovered == Some(ends) => (1.6, Color32::WHITE),
                Selection::State(name) if ends.contains(name) => (1.6, Color32::from_gray(190)),
                Selection::State(_) => (1.0, Color32::from_gray(70)),
                _ => (1.2, Color32::from_gray(115)),
            };
            paint_arrow(
                painter,
                path,
                Stroke::new(width + 1.4 * glow, color.lerp_to_gamma(theme::KEY, glow)),
            );
        }
        if let Some(ends) = hovered {
            let indices = self.board.between(ends).into_iter();
            let hints =
                Vec::from_iter(indices.map(|index| in_words(&self.board.transitions()[index])));
            background
                .clone()
                .on_hover_text_at_pointer(hints.join("\n"));
            if background.clicked() {
                *self.selection = Selection::Arrow(ends.clone());
            }
        }
    }

    fn state(
        &mut self,
        painter: &Painter,
        response: Response,
        place: Rect,
        name: &str,
    ) -> Option<Request> {
        let zoom = place.height() / BOX.y;
        let Some(motion) = self.board.state_mut(name).map(|own| motions::full(own)) else {
            painter.rect(
                place,
                18.0 * zoom,
                theme::WELL,
                Stroke::new(1.0, theme::FAINT),
                StrokeKind::Inside,
            );
            paint_label(painter, place, 0.0, ("any state", 12.5), theme::FAINT);
            return None;
        };
        let (kind, is_current) = (
            MotionKind::of(&motion),
            self.activity.current.as_deref() == Some(name),
        );
        let label = printable(format!("State {name}"));
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, true, is_current, &label)
        });
        let (weight, played) = self.activity.states.get(name).copied().unwrap_or_default();
        let fault = self
            .fault_at(&self.board.place_of(Some(name)))
            .map(printable);
        let takes_clips = motions::inner_mut(&mut motion.clone()).is_some();
        let edge = match &*self.selection {
            _ if fault.is_some() => Stroke::new(2.0, theme::ERROR),
            _ if takes_clips && response.dnd_hover_payload::<DraggedClip>().is_some() => {
                Stroke::new(2.0, theme::KEY)
            }
            Selection::State(own) if own == name => Stroke::new(2.0, Color32::WHITE),
            _ if is_current => Stroke::new(1.5, theme::ACCENT),
            _ if response.hovered() => Stroke::new(1.0, theme::FAINT),
            _ => Stroke::NONE,
        };
        painter.rect(
            place,
            4.0 * zoom,
            BOX_FILL.lerp_to_gamma(theme::LIVE, weight.clamp(0.0, 1.0)),
            edge,
            StrokeKind::Inside,
        );
        let track = place.x_range().shrink(5.0 * zoom);
        let reached = egui::lerp(track, played.clamp(0.0, 1.0));
        painter.hline(
            track.min..=reached,
            place.bottom() - 3.0 * zoom,
            Stroke::new(2.0 * zoom, theme::ACCENT),
        );
        if self.board.machine().start.as_deref() == Some(name) {
            painter.circle_filled(
                place.left_top() + Vec2::splat(7.0 * zoom),
                3.0 * zoom,
                theme::COMPONENTS[1],
            );
        }
        let detail = motion.clip.as_deref().unwrap_or(kind.label());
        if detail == name || zoom < 0.75 {
            paint_label(
                painter,
                place,
                0.0,
                (name, 12.5 / zoom.clamp(0.5, 1.0).sqrt()),
                Color32::from_gray(230),
            );
        } else {
            paint_label(painter, place, -7.0, (name, 12.5), Color32::from_gray(230));
            paint_label(painter, place, 7.0, (detail, 10.0), Color32::from_gray(165));
        }
        if takes_clips && let Some(clip) = response.dnd_release_payload::<DraggedClip>() {
            let mut own = motion;
            motions::add_clip(&mut own, &clip.0);
            self.board
                .state_mut(name)
                .into_iter()
                .for_each(|entry| *entry = motions::short(own.clone()));
            *self.selection = Selection::State(name.to_owned());
        }
        if response.clicked() || response.drag_started() {
            *self.selection = Selection::State(name.to_owned());
        }
        let response = response.on_hover_text(fault.unwrap_or(label));
        if response.double_clicked() && kind == MotionKind::Machine {
            return Some(Request::Enter(name.to_owned()));
        }
        response.clicked().then(|| Request::Play(name.to_owned()))
    }
}

/// `lower` and the size are at a zoom of 1. What would be too small to read is left out.
fn paint_label(
    painter: &Painter,
    place: Rect,
    lower: f32,
    (text, size): (&str, f32),
    color: Color32,
) {
    let zoom = place.height() / BOX.y;
    if size * zoom >= 5.0 {
        let mut job = LayoutJob::simple_singleline(
            printable(text),
            FontId::proportional((size * zoom).round()),
            color,
        );
        job.wrap = TextWrapping::truncate_at_width(place.width() - 10.0 * zoom);
        let galley = painter.layout_job(job);
        let middle = pos2(place.center().x, place.center().y + lower * zoom);
        painter.galley(middle - galley.size() / 2.0, galley, color);
    }
}
