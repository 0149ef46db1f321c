//! Reads `VRMC_materials_mtoon`, apart from its textures. A bad value gives way to its default.

use glam::{Vec2, Vec3};

use super::values::{keyword, number};
use crate::import::gltf::document::Document;
use crate::import::gltf::json::Json;
use crate::mesh::MToon;

pub(in crate::import) fn read_mtoon(document: &Document, json: Json) -> MToon {
    let plain = MToon::default();
    let number_in = |owner: Json, key, default: f32| {
        document
            .tolerate(number(owner.get(key), default))
            .unwrap_or(default)
    };
    let number = |key, default: f32| number_in(json, key, default);
    let share = |key, default: f32| number(key, default).clamp(0.0, 1.0);
    let color = |key, default: Vec3| {
        document
            .tolerate(json.get(key).floats_or(default.into()))
            .map_or(default, Vec3::from)
            .max(Vec3::ZERO)
    };
    let outline_modes = ["none", "worldCoordinates", "screenCoordinates"];
    let outline_mode = document
        .tolerate(keyword(json.get("outlineWidthMode"), &outline_modes))
        .unwrap_or(0);
    let most_offset = f32::from(MToon::MOST_QUEUE_OFFSET);
    MToon {
        shade_color: color("shadeColorFactor", plain.shade_color),
        shading_shift: number("shadingShiftFactor", plain.shading_shift),
        shading_shift_scale: number_in(
            json.get("shadingShiftTexture"),
            "scale",
            plain.shading_shift_scale,
        ),
        toony: share("shadingToonyFactor", plain.toony),
        ambient_evenness: share("giEqualizationFactor", plain.ambient_evenness),
        matcap_color: color("matcapFactor", plain.matcap_color),
        rim_color: color("parametricRimColorFactor", plain.rim_color),
        rim_power: number("parametricRimFresnelPowerFactor", plain.rim_power).max(0.0),
        rim_lift: number("parametricRimLiftFactor", plain.rim_lift),
        rim_lighting: share("rimLightingMixFactor", plain.rim_lighting),
        outline_width: if outline_mode == 0 {
            0.0
        } else {
            number("outlineWidthFactor", 0.0).max(0.0)
        },
        outline_on_screen: outline_mode == 2,
        outline_color: color("outlineColorFactor", plain.outline_color),
        outline_lighting: share("outlineLightingMixFactor", plain.outline_lighting),
        uv_scroll: Vec2::new(
            number("uvAnimationScrollXSpeedFactor", 0.0),
            number("uvAnimationScrollYSpeedFactor", 0.0),
        ),
        uv_spin: number("uvAnimationRotationSpeedFactor", 0.0),
        writes_depth: json.get("transparentWithZWrite").is_true(),
        render_queue_offset: number("renderQueueOffsetNumber", 0.0).clamp(-most_offset, most_offset)
            as i8,
        ..plain
    }
}
