//! A clip's events, windows, curves and frame rate, and whether it loops, from its `extras.sinew`.

use super::document::Document;
use super::json::Json;
use crate::clip::Clip;
use crate::import::error::{ErrorKind, Result};

/// Version 2 added `fps` and `curves`.
const VERSION: usize = 2;

/// A fault costs them all, and gives a warning.
pub(super) fn with_cues(document: &Document, animation: Json, clip: Clip) -> Clip {
    let cues = animation.get("extras").get("sinew").present();
    cues.and_then(|cues| document.tolerate(read(cues, clip.clone())))
        .unwrap_or(clip)
}

fn read(cues: Json, mut clip: Clip) -> Result<Clip> {
    let version = cues.get("version").integer_or(VERSION)?;
    if !(1..=VERSION).contains(&version) {
        let message =
            format_args!("the version is {version}, and this Sinew reads up to version {VERSION}");
        return Err(cues.get("version").error(ErrorKind::Unsupported, message));
    }
    if let Some(loops) = cues.get("loop").present() {
        clip = clip.with_looping(loops.flag_or(true)?);
    }
    if let Some(rate) = cues.get("fps").present() {
        clip = clip
            .with_frame_rate(rate.float()?)
            .map_err(|error| rate.invalid(error))?;
    }
    for event in cues.get("events").items()? {
        let added = clip.with_event(event.get("time").float()?, event.name());
        clip = added.map_err(|error| event.invalid(error))?;
    }
    for window in cues.get("windows").items()? {
        let seconds = window.get("start").float()?..window.get("end").float()?;
        clip = clip
            .with_window(seconds, window.name())
            .map_err(|error| window.invalid(error))?;
    }
    for curve in cues.get("curves").items()? {
        let keys = curve
            .get("keys")
            .items()?
            .map(|key| Ok((key.get("time").float()?, key.get("value").float()?)));
        clip = clip
            .with_curve(curve.name(), keys.collect::<Result<Vec<_>>>()?)
            .map_err(|error| curve.invalid(error))?;
    }
    Ok(clip)
}
