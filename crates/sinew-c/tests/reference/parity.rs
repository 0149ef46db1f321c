//! What `tests/parity.c` does, through the Rust API. Both note all that they get, and the bytes must be the same.

use bytemuck::NoUninit;
use sinew::animator::EventValue;
use sinew::character::{CharacterId, PairedAction};
use sinew::detail::Viewer;
use sinew::glam::{Mat4, Quat, Vec3, dvec3, vec3};
use sinew::rigging::GroundHit;
use sinew::{Character, CharacterDef, Characters, Matrix3x4, Ray, Transform};

use crate::Result;

const DT: f32 = 1.0 / 64.0;
const TURN: Quat = Quat::from_xyzw(0.0, 0.6, 0.0, 0.8);

#[derive(Default)]
struct Trace(Vec<u8>);

impl Trace {
    fn list<T: NoUninit>(&mut self, items: &[T]) {
        self.0.extend(bytemuck::cast_slice(items));
    }

    fn text(&mut self, text: Option<&str>) {
        self.list(text.unwrap_or("(null)").as_bytes());
    }
}

fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_translation(vec3(x, y, z))
}

/// A ramp with a step in it, and a pit.
fn ground(Ray { origin, .. }: Ray) -> Option<GroundHit> {
    let height = 0.125 * origin.z + if origin.z > 1.0 { 0.125 } else { 0.0 };
    (origin.x < 16.0 || origin.x > 18.0)
        .then(|| GroundHit::new(origin.with_y(height), vec3(0.0, 1.0, -0.125)))
}

fn direct(set: &mut Characters, ids: &[CharacterId], frame: u16) -> Result {
    let model = set[ids[0]].definition().model().clone();
    set[ids[1]].follow(dvec3(2.0, 0.0, f64::from(frame) / 64.0), Vec3::Z, Vec3::X);
    set[ids[2]].carry(at(1.0 / 128.0, 0.0, 0.0));
    match frame {
        0 => {
            for (number, &id) in (0_u8..).zip(&ids[..20]).skip(6) {
                set[id].steer(
                    Vec3::Z * 0.125 * f32::from(number),
                    (number % 2 == 1).then_some(Vec3::NEG_X),
                );
            }
            set[ids[0]].look_at(vec3(2.0, 2.0, 3.0));
            set[ids[0]].set_tint(model.find_parts("Suit")?, vec3(0.5, 1.0, 2.0));
            set[ids[20]].set_expression("happy", 0.75)?;
            let [first, second] = set.get_both_mut([ids[4], ids[5]]).ok_or("two")?;
            first.pair(
                second,
                PairedAction::new(["greet"; 2], "touch", ["right"; 2]),
            )?;
        }
        5 => {
            let animator = set[ids[6]].animator_mut();
            animator.set_float("effort", 0.75)?;
            animator.set_int("mood", 2)?;
            animator.set_bool("alert", true)?;
            set[ids[7]].animator_mut().trigger("wave")?;
            set[ids[0]].set_warp_target("lunge", at(0.5, 0.0, 1.0))?;
            set[ids[3]].set_limb_warp_target("lunge", "right", at(6.0, 1.25, 1.5))?;
            for index in [0, 3, 8] {
                set[ids[index]].animator_mut().perform("thrust")?;
            }
            set[ids[2]].reach(
                "right",
                Transform::new(vec3(4.0, 1.25, 0.375), TURN, Vec3::ONE),
                0.5,
            )?;
        }
        20 => {
            set[ids[8]].animator_mut().cancel_action(0.125);
            set[ids[9]].animator_mut().cross_fade("jump", 0.25)?;
            set[ids[9]].set_foot_weight(0.25);
            let mut arms = set[ids[10]].animator_mut().layer_mut("arms")?;
            arms.play("wave")?;
            arms.seek(0.5);
            arms.set_weight(0.5);
            set[ids[11]].animator_mut().set_speed(1.5);
            set[ids[12]].teleport(Transform::new(
                vec3(3.0, 0.0, -1.0),
                TURN,
                vec3(-1.0, 1.0, 1.0),
            ));
            set[ids[13]].set_placement(at(26.0, 0.0, 0.5));
            set[ids[14]].set_position(dvec3(1e6 + 0.001, 0.0, 0.5));
            set[ids[0]].set_hidden(model.find_parts("Accent")?, true);
            set[ids[0]].look_at(None);
        }
        _ => {}
    }
    Ok(())
}

fn note(trace: &mut Trace, character: &Character) -> Result {
    trace.list(&[Matrix3x4::from(character.placement().to_affine())]);
    trace.list(&[character.position()]);
    trace.list(&[character.velocity(), character.root_motion().translation]);
    trace.list(&[character.root_motion().turn]);
    trace.list(&[Matrix3x4::from(
        character.placement() * character.pose().model_transform(5),
    )]);
    let animator = character.animator();
    trace.text(Some(animator.state()));
    trace.text(animator.action());
    trace.list(&[animator.time(), animator.duration()]);
    for (index, part) in character.definition().model().parts().iter().enumerate() {
        let data = part.mesh.data();
        trace.list(&character.pose().morph_weights(part.node)[..data.morph_targets.len()]);
        trace.list(&[character.is_hidden(index), character.is_mirrored(index)]);
        trace.list(&[character.tint(index)]);
        trace.list(&[data.material.appearance(character.pose()).base_color]);
    }
    if character.definition().is_steered() {
        trace.list(&[Matrix3x4::from(character.socket("palm")?)]);
        trace.list(&[animator.curve("effort")?]);
        trace.list(&[animator.is_open(animator.graph().event_id("lunge")?)]);
    }
    Ok(())
}

pub fn town(hero: &CharacterDef, avatar: &CharacterDef) -> Result<Vec<u8>> {
    let (mut set, mut trace, mut saved) = (Characters::new(), Trace::default(), Vec::new());
    let place = |number: u8| at(2.0 * f32::from(number), 0.0, 0.0);
    let ids = Vec::from_iter(
        (0..22).map(|number| set.spawn(if number < 20 { hero } else { avatar }, place(number))),
    );
    // It sees 24 m to each side.
    let viewer = Viewer::new(Vec3::Y, Mat4::from_scale(Vec3::splat(1.0 / 24.0)));
    for frame in 0..90 {
        direct(&mut set, &ids, frame)?;
        match frame {
            30 => set.save(&mut saved),
            40 => _ = set.remove(ids[17]),
            50 => set.restore(&saved)?,
            _ => {}
        }
        if frame % 2 == 0 {
            set.update(DT, if frame < 60 { Vec3::Y.into() } else { viewer }, ground);
        } else {
            set.advance(DT);
            set.stand(ground);
            set.evaluate(Vec3::Y, ground);
        }
        for (id, character) in set.iter() {
            for event in character.animator().events() {
                trace.list(&[u64::from(id), event.kind as u64]);
                let text = event.value.and_then(EventValue::text);
                [Some(event.name), Some(event.state), Some(event.layer), text]
                    .into_iter()
                    .for_each(|text| trace.text(text));
                trace.list(&[
                    event.value.and_then(EventValue::number).unwrap_or(0.0),
                    event.weight,
                    event.time,
                ]);
            }
        }
        for definition in [hero, avatar] {
            trace.list(set.palettes(definition));
            for (_, character) in set
                .iter()
                .filter(|(_, character)| character.definition() == definition)
            {
                note(&mut trace, character)?;
            }
        }
    }
    set.save(&mut trace.0);
    set[ids[3]].save(&mut trace.0);
    trace.list(&[hero.hash()]);
    Ok(trace.0)
}

/// Of a character that has played for a third of a second.
pub fn vertices(definition: &CharacterDef) -> Result<Vec<u8>> {
    let (mut set, mut trace) = (Characters::new(), Trace::default());
    let id = set.spawn(definition, Transform::IDENTITY);
    (0..20).for_each(|_| set.update(DT, Vec3::ZERO, |_| None));
    trace.list(set.palettes(definition));
    for skinned in definition.model().skinned_vertices(set[id].pose()) {
        trace.list(&skinned.positions);
        trace.list(&skinned.normals);
        trace.list(&skinned.tangents);
    }
    Ok(trace.0)
}
