//! Edits to a whole graph file, which keep its names in step.

use sinew::documents::{
    GraphFile, LayerEntry, MotionEntry, Named, OneOrMore, ReferenceEntry, ShortOr, TransitionEntry,
};

use super::motions::visit;

/// Those that play, with the ones of the file that it includes.
pub fn layers(file: &GraphFile) -> Vec<&LayerEntry> {
    let base = file
        .include
        .as_ref()
        .and_then(|name| file.included.get(name));
    let mut all = base.map(layers).unwrap_or_default();
    for layer in &file.layers {
        match all.iter_mut().find(|own| own.name == layer.name) {
            Some(own) => *own = layer,
            None => all.push(layer),
        }
    }
    all
}

/// An included layer is copied into the file, where it goes over its namesake.
pub fn layer_mut<'a>(file: &'a mut GraphFile, name: &str) -> Option<&'a mut LayerEntry> {
    if file.layers.iter().all(|own| own.name != name) {
        let included = layers(file)
            .into_iter()
            .find(|own| own.name == name)?
            .clone();
        file.layers.push(included);
    }
    file.layers.iter_mut().find(|own| own.name == name)
}

fn each_motion(file: &mut GraphFile, mut visitor: impl FnMut(&mut MotionEntry)) {
    let of_layers = file.layers.iter_mut().map(|layer| &mut layer.motion);
    let actions = file.actions.entries.iter_mut().map(|(_, motion)| motion);
    of_layers
        .chain(actions)
        .for_each(|motion| visit(motion, &mut visitor));
}

/// What matters to how it plays.
pub fn without_positions(file: &GraphFile) -> GraphFile {
    let mut file = file.clone();
    each_motion(&mut file, |motion| {
        if let MotionEntry::Full(own) = motion {
            own.positions = Named::default();
        }
    });
    file
}

pub fn replace<'a>(names: impl IntoIterator<Item = &'a mut String>, old: &str, new: &str) {
    let matching = names.into_iter().filter(|name| *name == old);
    matching.for_each(|name| new.clone_into(name));
}

pub fn keys<T>(named: &mut Named<T>) -> impl Iterator<Item = &mut String> {
    named.entries.iter_mut().map(|(name, _)| name)
}

pub fn items<T>(list: &mut OneOrMore<T>) -> &mut [T] {
    match list {
        OneOrMore::One(only) => std::slice::from_mut(only),
        OneOrMore::More(all) => all,
    }
}

pub fn rename_clip(file: &mut GraphFile, old: &str, new: &str) {
    replace(
        file.clips.entries.iter_mut().map(|(_, meant)| meant),
        old,
        new,
    );
    each_motion(file, |motion| match motion {
        MotionEntry::Nothing => {}
        MotionEntry::Clip(name) => replace([name], old, new),
        MotionEntry::Full(own) => {
            replace(&mut own.clip, old, new);
            if let Some(ReferenceEntry::Frame(frame)) = &mut own.difference_from {
                replace(&mut frame.clip, old, new);
            }
        }
    });
}

pub fn rename_layer(file: &mut GraphFile, old: &str, new: &str) {
    replace(
        file.layers.iter_mut().map(|layer| &mut layer.name),
        old,
        new,
    );
    each_motion(file, |motion| {
        if let MotionEntry::Full(own) = motion {
            replace(&mut own.layer, old, new);
        }
    });
}

pub fn rename_parameter(file: &mut GraphFile, old: &str, new: &str) {
    replace(keys(&mut file.parameters), old, new);
    for layer in &mut file.layers {
        replace(
            layer.weight_from.iter_mut().chain(&mut layer.speed_from),
            old,
            new,
        );
    }
    let in_transition = |own: &mut TransitionEntry| {
        let others = own
            .any_of
            .iter_mut()
            .flatten()
            .map(|other| (&mut other.on, &mut other.when));
        for (on, when) in others.chain([(&mut own.on, &mut own.when)]) {
            replace(items(on).iter_mut().chain(keys(when)), old, new);
        }
    };
    each_motion(file, |motion| {
        let MotionEntry::Full(own) = motion else {
            return;
        };
        let own = &mut **own;
        let named = [
            &mut own.blend_1d,
            &mut own.blend_by_speed,
            &mut own.select,
            &mut own.speed_from,
            &mut own.time_from,
        ];
        replace(
            named
                .into_iter()
                .flatten()
                .chain(own.blend_2d.iter_mut().flatten()),
            old,
            new,
        );
        own.transitions.iter_mut().flatten().for_each(in_transition);
    });
    let Some(rig) = &mut file.rig else { return };
    if let Some(ShortOr::Full(feet)) = &mut rig.feet {
        replace(&mut feet.weight_from, old, new);
    }
    if let Some(ShortOr::Full(look)) = &mut rig.look_at {
        replace(&mut look.weight_from, old, new);
    }
    for (_, limb) in &mut rig.limbs.entries {
        if let ShortOr::Full(limb) = limb {
            replace(&mut limb.weight_from, old, new);
        }
    }
}
