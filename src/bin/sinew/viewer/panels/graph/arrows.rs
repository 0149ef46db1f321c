//! The arrows between a diagram's boxes.

use egui::{Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

/// From edge to edge, a little to the right of the middles, so that the way back has room.
pub fn path_between([from, to]: [Rect; 2]) -> Vec<Pos2> {
    if from == to {
        let corner = from.right_top();
        let turns = [
            (-14.0, 0.0),
            (-14.0, -7.0),
            (12.0, -7.0),
            (12.0, 12.0),
            (1.0, 12.0),
        ];
        return turns.map(|(x, y)| corner + vec2(x, y)).to_vec();
    }
    let direction = (to.center() - from.center()).normalized();
    let aside = direction.rot90() * -(from.height() / 6.0).min(6.0);
    let edge = |place: Rect, outwards: Vec2| {
        let room = place.size() / 2.0 + Vec2::splat(2.0)
            - aside * vec2(outwards.x.signum(), outwards.y.signum());
        place.center()
            + aside
            + outwards * (room.x / outwards.x.abs()).min(room.y / outwards.y.abs())
    };
    vec![edge(from, direction), edge(to, -direction)]
}

pub fn is_near(pointer: Pos2, path: &[Pos2]) -> bool {
    path.windows(2).any(|ends| {
        let along = (pointer - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_sq(ends[1]);
        pointer.distance(ends[0].lerp(ends[1], along.clamp(0.0, 1.0))) < 5.0
    })
}

pub fn paint_arrow(painter: &Painter, mut path: Vec<Pos2>, stroke: Stroke) {
    let [.., before, end] = &mut path[..] else {
        return;
    };
    let tip = *end;
    let direction = (*end - *before).normalized();
    *end = tip - direction * 8.0;
    let side = direction.rot90() * (3.0 + stroke.width / 2.0);
    painter.add(Shape::convex_polygon(
        vec![tip, *end - side, *end + side],
        stroke.color,
        Stroke::NONE,
    ));
    painter.line(path, stroke);
}
