use sinew::glam::{Vec2, Vec3, Vec4};
use sinew::gpu::PassFormat;
use sinew::mesh::*;
use sinew::*;

use crate::harness::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn textured(texture: Texture) -> MeshData {
    square(1.0, |material| {
        (material.unlit, material.base_color_texture) = (true, Some(texture))
    })
}

#[test]
fn colours_come_out_in_srgb_whatever_the_format_and_samples() {
    for (format, sample_count) in [(FORMAT, 4), (wgpu::TextureFormat::Rgba8Unorm, 1)] {
        let mut target = PassFormat::new(format);
        target.sample_count = sample_count;
        let mut rig = Rig::with(target, Default::default());
        assert_color(
            rig.shoot(square(1.0, unlit(Vec4::new(0.5, 0.0, 1.0, 0.3))))
                .middle(),
            [188, 0, 255, 255],
        );
        assert_color(
            rig.shoot(textured(strip(&[[128, 30, 200, 255]]))).middle(),
            [128, 30, 200, 255],
        );
    }
}

#[test]
fn vertex_colours_multiply_the_base_colour() {
    let mut mesh = square(1.0, unlit(Vec4::new(1.0, 1.0, 0.0, 1.0)));
    mesh.colors = vec![Vec4::new(1.0, 0.0, 1.0, 1.0); 4];
    assert_color(Rig::new().shoot(mesh).middle(), RED);
}

#[test]
fn coordinates_follow_their_set_transform_and_wrap() {
    let mut rig = Rig::new();
    let mut left_colour = |edit: &dyn Fn(&mut Texture)| {
        let mut texture = strip(&[RED, BLUE]);
        edit(&mut texture);
        let mut mesh = textured(texture);
        mesh.uvs[1] = vec![Vec2::splat(0.75); 4];
        rig.shoot(mesh).at(-0.5, 0.0)
    };
    let shifted = |by: f32, wrap: Wrap| {
        move |texture: &mut Texture| {
            (texture.transform, texture.wrap) =
                (Transform2D::new(Vec2::X * by, 0.0, Vec2::ONE), [wrap; 2])
        }
    };
    assert_eq!(left_colour(&|_| {}), RED);
    assert_eq!(left_colour(&|texture| texture.uv_set = 1), BLUE);
    assert_eq!(left_colour(&shifted(1.0, Wrap::Repeat)), RED);
    assert_eq!(left_colour(&shifted(1.0, Wrap::Mirror)), BLUE);
    assert_eq!(left_colour(&shifted(2.0, Wrap::Clamp)), BLUE);
}

#[test]
fn mipmaps_average_in_linear_light() {
    let stripes = [[0, 0, 0, 255], [255; 4]].repeat(512);
    assert_color(
        Rig::new().shoot(textured(strip(&stripes))).middle(),
        [188, 188, 188, 255],
    );
}

#[test]
fn a_mask_cuts_holes() {
    let mut mesh = textured(strip(&[[255, 0, 0, 100], [255, 0, 0, 160]]));
    std::sync::Arc::make_mut(&mut mesh.material).alpha_mode = AlphaMode::Mask(0.5);
    let picture = Rig::new().shoot(mesh);
    assert_eq!([picture.at(-0.5, 0.0), picture.at(0.5, 0.0)], [[0; 4], RED]);
}

#[test]
fn a_normal_texture_tilts_the_surface_with_or_without_tangents() {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().exposure = 0.5;
    for tilt in [Vec3::new(0.6, 0.0, 0.8), Vec3::new(0.0, 0.6, 0.8)] {
        let mut tilted = square(1.0, |_| {});
        tilted.normals = vec![tilt; 4];
        let expected = rig.shoot(tilted).middle();
        let pixel = (tilt * 127.5 + 127.5)
            .extend(255.0)
            .to_array()
            .map(|x| x.round() as u8);
        let mut mapped = square(1.0, |material| {
            material.normal_texture = Some(strip(&[pixel]))
        });
        assert_color(rig.shoot(mapped.clone()).middle(), expected);
        mapped.tangents = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 4];
        assert_color(rig.shoot(mapped).middle(), expected);
    }
}

#[test]
fn a_triangle_beside_a_mirrored_seam_keeps_its_own_side() {
    let mut rig = Rig::new();
    rig.renderer.studio_mut().exposure = 0.5;
    let mut mapped = square(1.0, |material| {
        material.normal_texture = Some(strip(&[[204, 128, 230, 255]]))
    });
    let right = rig.shoot(mapped.clone());
    // The left corners are shared with the mirrored half, and have its tangents.
    let side = |corner: &Vec3| Vec4::new(1.0, 0.0, 0.0, 1.0) * corner.x.signum();
    mapped.tangents = mapped.positions.iter().map(side).collect();
    let picture = rig.shoot(mapped);
    for x in [-0.4, 0.0, 0.4] {
        assert_color(picture.at(x, 0.1), right.at(x, 0.1));
    }
}

#[test]
fn absent_normals_shade_flat_and_back_faces_only_when_double_sided() {
    let mut rig = Rig::new();
    let lit = rig.shoot(square(1.0, |_| {})).middle();
    let mut flat = square(1.0, |_| {});
    flat.normals.clear();
    assert_color(rig.shoot(flat).middle(), lit);
    for double_sided in [false, true] {
        let mut turned = square(1.0, |material| material.double_sided = double_sided);
        turned.indices.reverse();
        turned.normals = vec![Vec3::NEG_Z; 4];
        assert_color(
            rig.shoot(turned).middle(),
            if double_sided { lit } else { [0; 4] },
        );
    }
}

#[test]
fn metal_is_not_black_and_maps_darken_and_glow() {
    let mut rig = Rig::new();
    let mut red_of = |edit: &dyn Fn(&mut Material)| rig.shoot(square(1.0, edit)).middle()[0];
    let black = || Some(strip(&[[0, 0, 0, 255]]));
    let plain = red_of(&|_| {});
    assert!(red_of(&|material| (material.metallic, material.roughness) = (1.0, 0.1)) > 100);
    assert_eq!(
        red_of(
            &|material| (material.metallic, material.metallic_roughness_texture) =
                (1.0, Some(strip(&[[0, 255, 0, 255]])))
        ),
        plain
    );
    assert!(red_of(&|material| material.occlusion_texture = black()) < plain - 20);
    assert!(
        red_of(&|material| (material.base_color, material.emissive) = (Vec4::W, Vec3::X)) > 230
    );
    assert_eq!(
        red_of(&|material| (material.emissive, material.emissive_texture) = (Vec3::X, black())),
        plain
    );
}
