//! A small fight against a training dummy.
//!
//! W, A, S and D walk, Shift runs, Space jumps and E waves. L locks on, so that the player keeps facing the dummy, and G changes
//! the guard. J attacks, and again for a combo. C cancels an attack, and K dodges.
//!
//! The player is steered, its footfalls leave prints, and its attacks are warped to land.
//!
//! Its graph is `player.graph.json`, or the file that the first argument names. Save a change to it, and the game goes on with that.

mod dummy;
mod graph;
mod player;
#[path = "../window/mod.rs"]
mod window;

use dummy::Dummy;
use graph::WatchedFile;
use player::Player;
use sinew::glam::{Quat, Vec3};
use sinew::gpu::Instance;
use sinew::{Model, Transform};
use window::Result;
use window::shapes::{self, boxes};
use window::stage::Stage;

const FLOOR_REACH: i8 = 20;

/// A sword in the right hand, as a model that shares the character's pose.
fn sword(character: &Model) -> Result<Model> {
    let blade = boxes(
        [0.75, 0.8, 0.85],
        [(Vec3::Z * 0.47, Vec3::new(0.012, 0.05, 0.76))],
    );
    let hilt = boxes(
        [0.1, 0.05, 0.03],
        [
            (Vec3::ZERO, Vec3::new(0.028, 0.028, 0.18)),
            (Vec3::Z * 0.09, Vec3::new(0.03, 0.17, 0.025)),
        ],
    );
    let grip = Transform::new(
        Vec3::new(-0.038, -0.078, 0.0),
        Quat::from_xyzw(0.2517, -0.1763, -0.3447, 0.8870).normalize(),
        Vec3::ONE,
    );
    let skeleton = character.skeleton();
    Ok(shapes::rigid_model([blade, hilt])?.carried_by(skeleton, "hand.R", grip)?)
}

fn main() -> Result {
    window::run("WASD move, L lock on, J attack, K dodge, G guard", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let mut file = WatchedFile::new();
        let moves = file.read(&model)?;
        let mut dummy = Dummy::new(&moves.definitions[0])?;
        let mut player = Player::new(moves);
        let mut stage = Stage::new(gpu);
        let worn = [
            stage.renderer.upload(&model)?,
            stage.renderer.upload(&sword(&model)?)?,
        ];
        let floor = stage.scenery(shapes::floor(FLOOR_REACH))?;
        let print = stage.scenery([boxes(
            [0.08, 0.09, 0.11],
            [(Vec3::Z * 0.12, Vec3::new(0.09, 0.004, 0.24))],
        )])?;

        Ok(move |frame: window::Frame<'_>| {
            if file.has_changed() {
                match file.read(&model).and_then(|moves| player.learn(moves)) {
                    Ok(()) => println!("reloaded the graph"),
                    Err(error) => eprintln!("not reloaded: {error}"),
                }
            }
            player.steer(frame.input, &dummy)?;
            player.fight(frame.input, &dummy)?;
            player.advance(frame.dt, &mut dummy)?;
            dummy.advance(frame.dt);
            let place = player.character.placement().translation;
            let way = dummy.position() - place;
            stage.draw(
                frame,
                place + (way / 2.0).clamp_length_max(1.0) + Vec3::Y,
                Vec3::new(-5.0, 1.8, -0.8),
                |renderer| {
                    renderer.add(&floor, Instance::at_rest());
                    for &footprint in &player.footprints {
                        renderer.add(&print, Instance::at_rest().at(footprint));
                    }
                    renderer.add(&worn[0], &dummy.character);
                    let hero = &player.character;
                    renderer.add(&worn[0], hero);
                    renderer.add(&worn[1], Instance::new(hero.pose()).at(hero.placement()));
                    Ok(())
                },
            )
        })
    })
}
