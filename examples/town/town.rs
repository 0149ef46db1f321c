//! Three kinds of townsfolk, and a frame of all of them.

use sinew::animator::{Layer, RootMotionSource};
use sinew::detail::Tier;
use sinew::glam::{Quat, Vec3};
use sinew::gpu::Camera;
use sinew::{CharacterDef, Characters, Transform};

use crate::window::braid::braid;
use crate::window::{Result, hills};

pub fn town() -> Result<Characters> {
    let plain = sinew::import::mannequin().asset().clone();
    let braided = plain.wearing([&braid(plain.model().skeleton())?])?;
    let kind = |asset: &sinew::Asset, clip: &str| {
        let (body, root) = (Layer::new("body", clip), RootMotionSource::new("root"));
        CharacterDef::builder(asset.clone())
            .graph(|graph| graph.layer(body).root_motion(root).build())
            .feet()
            .look_at(1.2)
            .detail([Tier::new(12.0, 2), Tier::new(24.0, 4).without_ik()])
            .build()
    };
    let (walker, runner) = (kind(&braided, "WalkTravel")?, kind(&braided, "RunTravel")?);
    let kinds = [&walker, &kind(&plain, "Idle")?, &runner, &walker];
    let mut town = Characters::new();
    for number in 0..300_u16 {
        // Sunflower seeds lie evenly, and in no rows.
        let heading = Quat::from_rotation_y(2.4 * f32::from(number));
        let place = heading * Vec3::X * 1.3 * f32::from(number + 1).sqrt();
        let kind = kinds[usize::from(number) % kinds.len()];
        let id = town.spawn(kind, Transform::new(place, heading, Vec3::ONE));
        town[id].animator_mut().seek(0.37 * f32::from(number));
    }
    Ok(town)
}

/// Everyone goes round the middle of the town, and looks at a viewer who is near.
pub fn frame(town: &mut Characters, dt: f32, camera: &Camera) {
    town.advance(dt);
    for (_, character) in town.iter_mut() {
        let place = hills::ground(character.placement().translation);
        let heading = Quat::from_rotation_y((-place.z).atan2(place.x));
        character.set_placement(Transform::new(place, heading, Vec3::ONE));
        character.look_at(Some(camera.position).filter(|eye| eye.distance(place) < 10.0));
    }
    town.evaluate(camera, hills::cast);
}
