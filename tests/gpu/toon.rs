//! MToon, and what avatars and outfits ask of the renderer.

use std::f32::consts::PI;
use std::sync::Arc;

use sinew::glam::{Affine3A, Vec2, Vec3, Vec4};
use sinew::gpu::*;
use sinew::mesh::*;
use sinew::*;

use crate::doll::Doll;
use crate::harness::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Red where it is lit, and blue in the shade.
fn toon(reach: f32, edit: impl FnOnce(&mut Material, &mut MToon)) -> MeshData {
    square(reach, |material| {
        let mut toon = MToon::default();
        (material.base_color, toon.shade_color) = (Vec4::new(1.0, 0.0, 0.0, 1.0), Vec3::Z);
        edit(material, &mut toon);
        material.mtoon = Some(Box::new(toon));
    })
}

fn lit_from(direction: Vec3) -> Rig {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().light_direction = direction;
    rig
}

#[test]
fn the_shade_follows_the_light_the_shift_and_the_hardness() {
    // The light's cosine is -0.6. The ambient light is a tenth of the lit colour.
    let mut rig = lit_from(Vec3::new(0.8, 0.0, -0.6));
    let mut seen = |shift: f32, toony: f32| {
        rig.shoot(toon(1.0, |_, toon| {
            (toon.shading_shift, toon.toony) = (shift, toony)
        }))
        .middle()
    };
    assert_color(seen(0.0, 0.9), [89, 0, 243, 255]);
    assert_color(seen(0.8, 0.9), RED);
    assert_color(seen(0.6, 0.9), [196, 0, 179, 255]);
    assert_color(seen(0.0, 0.0), [144, 0, 221, 255]);
}

#[test]
fn the_rim_and_the_matcap_go_by_the_normal() {
    let mut rig = lit_from(Vec3::Z);
    let mut facing = |normal: Vec3, edit: &dyn Fn(&mut MToon)| {
        let mut mesh = toon(1.0, |_, toon| edit(toon));
        mesh.normals = vec![normal; 4];
        rig.shoot(mesh).middle()
    };
    let rim = |toon: &mut MToon| (toon.rim_color, toon.rim_power) = (Vec3::Y, 1.0);
    assert_color(facing(Vec3::Z, &rim), RED);
    assert_color(facing(Vec3::new(0.866, 0.0, 0.5), &rim), [255, 188, 0, 255]);
    let matcap = |toon: &mut MToon| toon.matcap_texture = Some(strip(&[[0, 255, 0, 255], BLUE]));
    assert_color(
        facing(Vec3::new(-0.6, 0.0, 0.8), &matcap),
        [255, 255, 0, 255],
    );
    assert_color(
        facing(Vec3::new(0.6, 0.0, 0.8), &matcap),
        [255, 0, 255, 255],
    );
}

#[test]
fn an_outline_has_its_width_in_the_world_or_on_the_screen() {
    let mut rig = lit_from(Vec3::Z);
    // The screen is 2 high, so both are 0.25 wide.
    for (width, on_screen) in [(0.25, false), (0.125, true)] {
        let mut mesh = toon(0.5, |_, toon| {
            (toon.outline_width, toon.outline_on_screen) = (width, on_screen);
            (toon.outline_color, toon.outline_lighting) = (Vec3::Y, 0.0);
        });
        mesh.indices.extend([2, 1, 0, 3, 2, 0]);
        mesh.normals = mesh
            .positions
            .iter()
            .map(|corner| Vec3::X * corner.x.signum())
            .collect();
        let picture = rig.shoot(mesh);
        assert_eq!(
            [
                picture.at(0.53, 0.0),
                picture.at(-0.72, 0.0),
                picture.at(0.78, 0.0)
            ],
            [[0, 255, 0, 255], [0, 255, 0, 255], [0; 4]]
        );
        assert_eq!(picture.at(0.3, 0.0)[1], 0);
    }
}

#[test]
fn textures_scroll_and_spin_with_the_studios_time() {
    let mut rig = lit_from(Vec3::Z);
    for (scroll, spin) in [(Vec2::X * 0.25, 0.0), (Vec2::ZERO, 0.5 * PI)] {
        let mesh = toon(1.0, |material, toon| {
            (material.base_color, material.base_color_texture) =
                (Vec4::ONE, Some(strip(&[RED, BLUE])));
            (toon.uv_scroll, toon.uv_spin) = (scroll, spin);
        });
        for (time, expected) in [(0.0, RED), (2.0, BLUE), (4.0, RED)] {
            rig.renderer.studio_mut().time = time;
            assert_color(rig.shoot(mesh.clone()).at(-0.5, 0.0), expected);
        }
    }
}

#[test]
fn the_higher_render_queue_is_drawn_later_whichever_is_nearer() {
    let mut rig = lit_from(Vec3::Z);
    let panes = [(Vec3::X, 1), (Vec3::Z, -1)].map(|(color, queue)| {
        toon(1.0, |material, toon| {
            (material.base_color, material.alpha_mode) = (color.extend(1.0), AlphaMode::Blend);
            toon.render_queue_offset = queue;
        })
    });
    let model = rig.renderer.upload(&rigid(panes)).unwrap();
    for nearer in 0..2 {
        let mut pose = Pose::new(model.model().skeleton());
        pose.set_local(nearer, Transform::from_translation(Vec3::Z));
        assert_color(
            rig.draw(|renderer| renderer.add(&model, &pose)).middle(),
            RED,
        );
    }
}

#[test]
fn each_character_shows_its_own_expression_on_both_paths_and_when_mirrored() {
    let import = Doll::current().load();
    let (avatar, mut rig) = (import.avatar(), lit_from(Vec3::NEG_Z));
    let model = rig.renderer.upload(import.model()).unwrap();
    let [calm, hurt] = [0.0, 1.0].map(|weight| {
        let mut pose = Pose::new(import.model().skeleton());
        avatar.set_expression(&mut pose, "ouch", weight).unwrap();
        avatar.apply(&mut pose);
        pose
    });
    let at = |x: f32| {
        Affine3A::from_translation(Vec3::new(0.5 * x, -2.3, 0.0))
            * Affine3A::from_scale(Vec3::new(2.0 * x, 2.0, 2.0))
    };
    let mut pictures = Vec::new();
    for compute_skinning in [false, true] {
        rig.renderer.set_compute_skinning(compute_skinning);
        for x in [1.0, -1.0] {
            let picture = rig.draw(|renderer| {
                renderer.add(&model, Instance::new(&calm).at(at(x)));
                renderer.add(&model, Instance::new(&hurt).at(at(-x)));
            });
            // Its nose, in the shade that the expression turns blue.
            let [calm, hurt] = [x, -x].map(|x| picture.at(0.5 * x, -0.02));
            assert!(
                calm[0] > calm[2] + 50 && hurt[2] > hurt[0] + 50,
                "{calm:?} {hurt:?}"
            );
            pictures.push(picture);
        }
    }
    assert!(pictures[0].unlike(&pictures[2]) < 8 && pictures[1].unlike(&pictures[3]) < 8);
}

#[test]
fn parts_on_one_node_are_hidden_singly() {
    let mut rig = Rig::new();
    let parts = [0.1, 0.5].map(|reach| Part::rigid(0, Mesh::new(square(reach, |_| {})).unwrap()));
    let model = Model::new(
        &Skeleton::new([Node::default()]).unwrap(),
        Vec::new(),
        parts.into(),
    )
    .unwrap();
    let model = rig.renderer.upload(&model).unwrap();
    let picture =
        rig.draw(|renderer| renderer.add(&model, Instance::at_rest().hiding_parts(&[1, 99])));
    assert_eq!([picture.middle()[3], picture.at(0.4, 0.0)[3]], [255, 0]);
}

#[test]
fn outfits_share_their_images_until_the_last_is_dropped() {
    let mut rig = Rig::new();
    let image = Arc::new(Image::new([64, 64], RED.repeat(64 * 64)).unwrap());
    let piece = || {
        rigid([square(1.0, |material| {
            (material.unlit, material.base_color_texture) =
                (true, Some(Texture::new(image.clone())))
        })])
    };
    let first = rig.renderer.upload(&piece()).unwrap();
    let bytes = rig.renderer.texture_bytes();
    let second = rig.renderer.upload(&piece()).unwrap();
    assert!(bytes > 4 * 64 * 64 && rig.renderer.texture_bytes() == bytes);
    drop(first);
    assert_color(
        rig.draw(|renderer| renderer.add(&second, Instance::at_rest()))
            .middle(),
        RED,
    );
    drop(second);
    rig.draw(|_| {});
    assert_eq!(rig.renderer.texture_bytes(), 0);
}
