//! Running every check, so that one mistake gives one finding.

use super::body::Body;
use super::curves::Curves;
use super::feet::Feet;
use super::finding::{Finding, INSIDE_OUT, KINDS, MIRRORED};
use super::{glitches, loops, shading, stance, weights, winding};
use crate::anatomy::Humanoid;
use crate::model::Model;

/// The likely mistakes in a model: the gravest kind first, and within a kind the largest.
/// Without a `humanoid`, all that is checked of the stance is whether the model is one that lies down.
///
/// # Panics
/// If `humanoid` is for another skeleton.
pub fn findings(model: &Model, humanoid: Option<&Humanoid>) -> Vec<Finding> {
    let body = Body::new(model, humanoid);
    let mut findings = weights::check(&body);
    findings.extend(stance::check(&body));
    // Exporters make up for a negative scale by turning the faces.
    if findings.iter().all(|finding| finding.kind != &MIRRORED) {
        findings.extend(winding::check(&body));
    }
    if findings
        .iter()
        .all(|finding| ![&MIRRORED, &INSIDE_OUT].contains(&finding.kind))
    {
        findings.extend(shading::wrong_normals(&body));
    }
    findings.extend(shading::invisible_parts(&body));
    let feet = Feet::new(&body);
    for index in (0..model.clips().len()).filter(|&index| !model.clips()[index].is_additive()) {
        findings.extend(in_clip(&Curves::new(&body, index), &feet));
    }
    let rank = |finding: &Finding| KINDS.iter().position(|&kind| kind == finding.kind);
    findings.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.amount.total_cmp(&a.amount)));
    findings
}

/// For each foot that is planted in the clip with this index, its top joint and the farthest that
/// it slides in one contact. `foot-slide` reports the large ones in loops.
///
/// # Panics
/// If there is no such clip, or `humanoid` is for another skeleton.
pub fn foot_slides(model: &Model, humanoid: Option<&Humanoid>, clip: usize) -> Vec<(usize, f32)> {
    let body = Body::new(model, humanoid);
    let slides = Feet::new(&body).slides(&Curves::new(&body, clip));
    let by_foot = slides.chunk_by(|a, b| a.foot == b.foot);
    by_foot
        .map(|own| {
            (
                own[0].foot,
                own.iter().map(|slide| slide.distance).fold(0.0, f32::max),
            )
        })
        .collect()
}

/// The `foot-slide` that the clip with this index would get as a loop without other faults.
///
/// # Panics
/// As for [`foot_slides`].
pub fn visible_foot_slide(
    model: &Model,
    humanoid: Option<&Humanoid>,
    clip: usize,
) -> Option<Finding> {
    let body = Body::new(model, humanoid);
    Feet::new(&body).slide(&Curves::new(&body, clip))
}

/// Jitter and a stray frame open a loop, an open loop ends in mid-sway, and whatever breaks a loop or its keys also moves the feet.
fn in_clip(curves: &Curves<'_>, feet: &Feet) -> Vec<Finding> {
    if let Some(jitter) = glitches::jitter(curves) {
        return Vec::from_iter([jitter].into_iter().chain(glitches::late_start(curves)));
    }
    let mut findings = glitches::spikes(curves);
    let loops = loops::is_loop(curves);
    match glitches::stray_rest_frame(curves) {
        Some(stray) => findings.push(stray),
        None if loops => match loops::gap(curves) {
            Some(gap) => findings.push(gap),
            None => findings.extend(
                [loops::hitch, loops::freeze, loops::drift]
                    .into_iter()
                    .filter_map(|check| check(curves)),
            ),
        },
        None => {}
    }
    if findings.is_empty() && loops {
        findings.extend(feet.slide(curves));
    }
    findings.extend(glitches::late_start(curves));
    findings
}
