//! What VRM adds to a material, apart from textures.

use glam::Vec2;

use super::bytes::{PLACE, Sink, Source};
use crate::error::{Error, require};
use crate::mesh::MToon;
use crate::mesh::binds::{ColorSlot, Goal, MOST_MATERIAL_BINDS, MaterialBind};

pub(super) fn write_mtoon(sink: &mut Sink, toon: &MToon) {
    sink.plain([
        toon.shade_color,
        toon.matcap_color,
        toon.rim_color,
        toon.outline_color,
    ]);
    sink.plain([
        toon.shading_shift,
        toon.shading_shift_scale,
        toon.toony,
        toon.ambient_evenness,
    ]);
    sink.plain([
        toon.rim_power,
        toon.rim_lift,
        toon.rim_lighting,
        toon.outline_width,
        toon.outline_lighting,
    ]);
    sink.plain(toon.uv_scroll).plain(toon.uv_spin);
    sink.flag(toon.outline_on_screen)
        .flag(toon.writes_depth)
        .plain(toon.render_queue_offset);
}

pub(super) fn read_mtoon(source: &mut Source<'_>) -> Result<MToon, Error> {
    Ok(MToon {
        shade_color: source.floats()?.into(),
        matcap_color: source.floats()?.into(),
        rim_color: source.floats()?.into(),
        outline_color: source.floats()?.into(),
        shading_shift: source.float()?,
        shading_shift_scale: source.float()?,
        toony: source.float()?,
        ambient_evenness: source.float()?,
        rim_power: source.float()?,
        rim_lift: source.float()?,
        rim_lighting: source.float()?,
        outline_width: source.float()?,
        outline_lighting: source.float()?,
        uv_scroll: source.floats()?.into(),
        uv_spin: source.float()?,
        outline_on_screen: source.flag()?,
        writes_depth: source.flag()?,
        render_queue_offset: source.plain()?,
        ..MToon::default()
    })
}

pub(super) fn write_binds(sink: &mut Sink, binds: &[MaterialBind]) {
    sink.list(binds, |sink, bind| {
        sink.text(&bind.expression);
        match bind.goal {
            Goal::Color(slot, color) => sink
                .flag(false)
                .choice(&ColorSlot::ALL, slot)
                .plain(color.to_array()),
            Goal::Mapping { scale, offset } => sink.flag(true).plain([scale, offset]),
        };
    });
}

pub(super) fn read_binds(source: &mut Source<'_>) -> Result<Vec<MaterialBind>, Error> {
    let binds = source.list(|source| {
        let expression = source.text()?.into();
        let goal = if source.flag()? {
            Goal::Mapping {
                scale: Vec2::from(source.floats()?),
                offset: Vec2::from(source.floats()?),
            }
        } else {
            Goal::Color(source.choice(&ColorSlot::ALL)?, source.floats()?.into())
        };
        Ok(MaterialBind { expression, goal })
    })?;
    require!(
        binds.len() <= MOST_MATERIAL_BINDS,
        PLACE,
        "a material has over {MOST_MATERIAL_BINDS} binds"
    );
    Ok(binds)
}
