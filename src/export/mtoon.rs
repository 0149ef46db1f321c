//! `VRMC_materials_mtoon`, apart from its textures.

use glam::Vec3;
use serde_json::{Value, json};

use crate::mesh::MToon;

pub(super) fn mtoon_json(toon: &MToon) -> Value {
    let color = |color: Vec3| color.clamp(Vec3::ZERO, Vec3::ONE).to_array();
    let outline_mode = match toon.outline_on_screen {
        _ if toon.outline_width <= 0.0 => "none",
        true => "screenCoordinates",
        false => "worldCoordinates",
    };
    json!({
        "specVersion": "1.0",
        "transparentWithZWrite": toon.writes_depth,
        "renderQueueOffsetNumber": toon.render_queue_offset,
        "shadeColorFactor": color(toon.shade_color),
        "shadingShiftFactor": toon.shading_shift,
        "shadingToonyFactor": toon.toony,
        "giEqualizationFactor": toon.ambient_evenness,
        "matcapFactor": color(toon.matcap_color),
        "parametricRimColorFactor": color(toon.rim_color),
        "parametricRimFresnelPowerFactor": toon.rim_power,
        "parametricRimLiftFactor": toon.rim_lift,
        "rimLightingMixFactor": toon.rim_lighting,
        "outlineWidthMode": outline_mode,
        "outlineWidthFactor": toon.outline_width.max(0.0),
        "outlineColorFactor": color(toon.outline_color),
        "outlineLightingMixFactor": toon.outline_lighting,
        "uvAnimationScrollXSpeedFactor": toon.uv_scroll.x,
        "uvAnimationScrollYSpeedFactor": toon.uv_scroll.y,
        "uvAnimationRotationSpeedFactor": toon.uv_spin,
    })
}
