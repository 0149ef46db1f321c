//! Motion matching among all of the mannequin's clips, as they come.
//! It wanders until W, A, S or D steers it. Shift runs, and Ctrl keeps it facing the camera.
//! Yellow marks the path that is wanted, and blue that of the take that plays.

mod window;

use sinew::glam::Vec3;
use sinew::gpu::Instance;
use sinew::locomotion::Database;
use sinew::{Character, CharacterDef, Transform};
use window::KeyCode::*;
use window::hills;
use window::shapes::boxes;
use window::stage::Stage;

/// From the middle to the edge of the ground.
const EDGE: u16 = 15;
/// Each velocity, as x and z, is held for so many seconds.
const TOUR: [[f32; 2]; 6] = [
    [1.2, 0.0],
    [0.0, 0.0],
    [-3.2, 0.0],
    [0.0, 1.2],
    [2.0, -1.2],
    [0.0, 0.0],
];
const LEG_OF_TOUR: f32 = 2.5;

fn main() -> window::Result {
    window::run("WASD steer, Shift runs, and Ctrl strafes", |gpu| {
        // A game does this once, with `sinew convert --match`, and then calls `CharacterDef::load`.
        let mannequin = sinew::import::mannequin();
        let database = Database::builder(&mannequin.humanoid()?)
            .takes(mannequin.model().clips())
            .build()?;
        database.gaps().iter().for_each(|gap| println!("{gap}"));
        let definition =
            CharacterDef::builder(mannequin.asset().clone().with_database(database)).build()?;
        let mut hero = Character::new(
            &definition,
            Transform::from_translation(hills::ground(Vec3::ZERO)),
        );
        let (mut seconds, mut is_steered) = (0.0, false);

        let mut stage = Stage::new(gpu);
        let model = stage.renderer.upload(definition.model())?;
        let terrain = stage.scenery([hills::terrain(2 * EDGE)])?;
        let mut mark = |color| stage.scenery([boxes(color, [(Vec3::ZERO, Vec3::splat(0.06))])]);
        let marks = [mark([1.0, 0.8, 0.1])?, mark([0.1, 0.4, 1.0])?];

        Ok(move |frame: window::Frame<'_>| {
            let (input, out) = (frame.input, hero.placement().translation.with_y(0.0));
            let stick = Vec3::new(
                input.axis([KeyA, ArrowLeft], [KeyD, ArrowRight]),
                0.0,
                input.axis([KeyW, ArrowUp], [KeyS, ArrowDown]),
            );
            is_steered |= stick != Vec3::ZERO;
            seconds += frame.dt;
            let velocity = if out.length() > f32::from(EDGE - 2) {
                -out.normalize()
            } else if is_steered {
                stick.normalize_or_zero()
                    * if input.held.contains(&ShiftLeft) {
                        3.2
                    } else {
                        1.2
                    }
            } else {
                let [x, z] = TOUR[(seconds / LEG_OF_TOUR) as usize % TOUR.len()];
                Vec3::new(x, 0.0, z)
            };
            hero.steer(
                velocity,
                input.held.contains(&ControlLeft).then_some(Vec3::Z),
            );
            hero.update(frame.dt, hills::cast);

            let paths = hero.match_trace().map(|trace| [trace.wanted, trace.chosen]);
            let focus = hero.placement().translation + Vec3::Y * 0.9;
            stage.draw(frame, focus, Vec3::new(0.0, 1.6, 5.0), |renderer| {
                renderer.add(&terrain, Instance::at_rest());
                renderer.add(&model, &hero);
                for (mark, path) in marks.iter().zip(paths.unwrap_or_default()) {
                    for point in path {
                        let place = Transform::from_translation(hills::ground(point.position));
                        renderer.add(mark, Instance::at_rest().at(place));
                    }
                }
                Ok(())
            })
        })
    })
}
