//! One step of the history.

use sinew::documents::{GraphFile, MotionEntry, Named};

use super::import_settings::ImportSettings;
use crate::sources::{ClipEdits, Props};
use crate::viewer::posing::Edits;

#[derive(Clone, Default, PartialEq)]
pub struct Work {
    pub clips: ClipEdits,
    pub settings: ImportSettings,
    /// With the rig's set-up, and without sources.
    pub graph: GraphFile,
    pub props: Props,
    /// Changes by hand, which can be undone but are never saved.
    pub pose: Edits,
}

impl Work {
    /// Names what it has changed since `earlier`, since that may be on a tab that is not open.
    pub fn difference(&self, earlier: &Self) -> Option<String> {
        let mut clips = self.clips.keys().chain(earlier.clips.keys());
        let edited = clips.find(|&clip| self.clips.get(clip) != earlier.clips.get(clip));
        let [own, other] = [&self.settings, &earlier.settings];
        let to = |what: &str| Some(format!("a change to {what}"));
        if own.removed != other.removed {
            to("the added clips")
        } else if own.repairs != other.repairs {
            Some("a repair".to_owned())
        } else if own != other {
            to("the retargeting")
        } else if let Some(clip) = edited {
            Some(match [self, earlier].map(|work| work.clips.get(clip)) {
                [Some(copy), None] if clip.copy > 0 => format!("adding the clip {:?}", copy.name),
                [None, Some(copy)] if clip.copy > 0 => format!("removing the clip {:?}", copy.name),
                [Some(copy), _] if clip.copy > 0 => format!("an edit to {:?}", copy.name),
                _ => format!("an edit to {:?}", clip.name),
            })
        } else if self.graph != earlier.graph {
            Some(in_graph(&self.graph, &earlier.graph))
        } else if self.props != earlier.props {
            to("a prop")
        } else {
            to("the pose").filter(|_| self.pose != earlier.pose)
        }
    }
}

fn in_graph(new: &GraphFile, old: &GraphFile) -> String {
    let layers = |file: &GraphFile| {
        Named::from_iter(
            file.layers
                .iter()
                .map(|own| (own.name.clone(), own.clone())),
        )
    };
    let in_layer = || {
        let mut pairs = new.layers.iter().zip(&old.layers);
        pairs.find_map(|(new, old)| in_machine(&new.motion, &old.motion))
    };
    let in_rig = || {
        let [new, old] = [new, old].map(|file| {
            file.rig
                .clone()
                .unwrap_or_else(sinew::documents::RigEntry::new)
        });
        among("socket", &new.sockets, &old.sockets)
            .or_else(|| among("limb", &new.limbs, &old.limbs))
            .or((new.springs != old.springs).then(|| "a change to the springs".to_owned()))
            .or((new != old).then(|| "a change to the rig".to_owned()))
    };
    among("parameter", &new.parameters, &old.parameters)
        .or_else(in_layer)
        .or_else(|| among("layer", &layers(new), &layers(old)))
        .or_else(|| among("action", &new.actions, &old.actions))
        .or_else(in_rig)
        .unwrap_or("a change to the graph".to_owned())
}

fn in_machine(new: &MotionEntry, old: &MotionEntry) -> Option<String> {
    let (MotionEntry::Full(new), MotionEntry::Full(old)) = (new, old) else {
        return None;
    };
    let (states, earlier) = new.states.as_ref().zip(old.states.as_ref())?;
    let inner = (states.entries.iter()).find_map(|(name, own)| in_machine(own, earlier.get(name)?));
    inner
        .or_else(|| among("state", states, earlier))
        .or_else(|| {
            let [now, before] =
                [new, old].map(|own| own.transitions.as_deref().unwrap_or_default());
            let added = now.iter().find(|own| !before.contains(own));
            let changed = added.or(before.iter().find(|own| !now.contains(own)));
            let verb = ["removing", "a change to", "adding"]
                [(now.len().cmp(&before.len()) as i8 + 1) as usize];
            (changed.map(|own| format!("{verb} a transition to {:?}", own.to)))
                .or((new.positions != old.positions).then(|| "moving a state".to_owned()))
        })
}

fn among<T: PartialEq>(kind: &str, new: &Named<T>, old: &Named<T>) -> Option<String> {
    let only_in = |one: &Named<T>, other: &Named<T>| {
        let mut names = one.entries.iter().map(|(name, _)| name);
        names.find(|name| other.get(name).is_none()).cloned()
    };
    Some(match (only_in(new, old), only_in(old, new)) {
        (Some(_), Some(name)) => format!("renaming the {kind} {name:?}"),
        (Some(name), None) => format!("adding the {kind} {name:?}"),
        (None, Some(name)) => format!("removing the {kind} {name:?}"),
        (None, None) => {
            let (name, _) = new
                .entries
                .iter()
                .find(|(name, own)| old.get(name) != Some(own))?;
            format!("a change to the {kind} {name:?}")
        }
    })
}
