//! A layer, or the actions, as one machine that can be edited.

use sinew::documents::{GraphFile, MotionEntry, MotionSettings, Named, TransitionEntry};

use super::editing::{items, keys, layer_mut, layers, replace};
use super::motions::{full, state_name};
use crate::inputs::clip_choice::free_name;

/// It stands for any state.
pub const ANY: &str = "*";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Root {
    Layer(String),
    #[default]
    Actions,
}

/// A machine of a graph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    pub root: Root,
    /// The states that lead to it, from the outermost.
    pub path: Vec<String>,
}

impl Scope {
    /// A state's name as the animator has it.
    pub fn full_name(&self, state: &str) -> String {
        String::from_iter(self.path.iter().flat_map(|part| [part, "/"]).chain([state]))
    }
}

/// Of a state's name that may lead into a machine.
pub fn first_part(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// A layer that is no machine has its one state here, and the actions are states without transitions.
#[derive(Clone, PartialEq)]
pub struct Board {
    pub scope: Scope,
    outermost: MotionSettings,
    /// The JSON path of the outermost motion, and whether that is a machine.
    place: String,
    is_machine: bool,
}

/// A key as an error's path has it.
fn step(key: &str) -> String {
    if !key.is_empty()
        && key
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_')
    {
        format!(".{key}")
    } else {
        format!("[{key:?}]")
    }
}

impl Board {
    /// None if there is no such machine.
    pub fn of(file: &GraphFile, scope: &Scope) -> Option<Self> {
        let mut board = Self {
            scope: scope.clone(),
            outermost: MotionSettings::new(),
            place: "$.actions".to_owned(),
            is_machine: false,
        };
        board.outermost.states = Some(file.actions.clone());
        if let Root::Layer(name) = &scope.root {
            let all = layers(file);
            let motion = &all.iter().find(|own| own.name == *name)?.motion;
            let index = file.layers.iter().position(|own| own.name == *name);
            board.place = index.map_or("$.included".to_owned(), |index| {
                format!("$.layers[{index}].motion")
            });
            board.is_machine = full(motion).states.is_some();
            let is_empty = *motion == MotionEntry::Nothing && all[0].name == *name;
            board.outermost.states = Some(Named::from_iter(
                (!is_empty).then(|| (name.clone(), motion.clone())),
            ));
            if board.is_machine {
                board.outermost = full(motion);
            }
        }
        board.find_machine().is_some().then_some(board)
    }

    pub fn store(mut self, file: &mut GraphFile) {
        let states = self.outermost.states.clone().unwrap_or_default();
        let Root::Layer(name) = &self.scope.root else {
            return file.actions = states;
        };
        self.outermost.start = self
            .outermost
            .start
            .or(states.entries.first().map(|own| own.0.clone()));
        let motion = match &states.entries[..] {
            [] => MotionEntry::Nothing,
            [(own, motion)]
                if own == name && !self.is_machine && self.outermost.transitions.is_none() =>
            {
                motion.clone()
            }
            _ => MotionEntry::Full(Box::new(self.outermost)),
        };
        layer_mut(file, name)
            .into_iter()
            .for_each(|layer| layer.motion = motion.clone());
    }

    pub fn has_transitions(&self) -> bool {
        self.scope.root != Root::Actions || !self.scope.path.is_empty()
    }

    fn find_machine(&self) -> Option<&MotionSettings> {
        self.scope
            .path
            .iter()
            .try_fold(&self.outermost, |own, name| {
                match own.states.as_ref()?.get(name)? {
                    MotionEntry::Full(inner) if inner.states.is_some() => Some(&**inner),
                    _ => None,
                }
            })
    }

    pub fn machine(&self) -> &MotionSettings {
        self.find_machine().expect("it was found at the start")
    }

    pub fn machine_mut(&mut self) -> &mut MotionSettings {
        self.at_depth(self.scope.path.len())
    }

    fn at_depth(&mut self, depth: usize) -> &mut MotionSettings {
        self.scope.path[..depth]
            .iter()
            .fold(&mut self.outermost, |own, name| {
                match own.states.as_mut().and_then(|states| states.get_mut(name)) {
                    Some(MotionEntry::Full(inner)) => inner,
                    _ => unreachable!("it was found at the start"),
                }
            })
    }

    pub fn states(&self) -> &[(String, MotionEntry)] {
        self.machine()
            .states
            .as_ref()
            .map_or(&[], |own| &own.entries)
    }

    pub fn state_mut(&mut self, name: &str) -> Option<&mut MotionEntry> {
        self.machine_mut().states.as_mut()?.get_mut(name)
    }

    pub fn has_state(&self, name: &str) -> bool {
        self.states().iter().any(|(own, _)| own == name)
    }

    pub fn transitions(&self) -> &[TransitionEntry] {
        self.machine().transitions.as_deref().unwrap_or_default()
    }

    /// The indices of the transitions that an arrow stands for.
    pub fn between(&self, [from, to]: &[String; 2]) -> Vec<usize> {
        let joins = |own: &TransitionEntry| {
            first_part(&own.to) == to
                && own
                    .from
                    .as_slice()
                    .iter()
                    .any(|name| first_part(name) == from)
        };
        (0..self.transitions().len())
            .filter(|&index| joins(&self.transitions()[index]))
            .collect()
    }

    /// The JSON path of a state of the machine, and that of the machine itself.
    pub fn place_of(&self, state: Option<&str>) -> String {
        let names = self.scope.path.iter().map(String::as_str).chain(state);
        let steps = names
            .enumerate()
            .map(|(depth, name)| match (&self.scope.root, depth) {
                (Root::Actions, 0) => step(name),
                (_, 0) if !self.is_machine => String::new(),
                _ => format!(".states{}", step(name)),
            });
        self.place.clone() + &String::from_iter(steps)
    }

    /// Gives the name that it has got.
    pub fn add_state(&mut self, wanted: &str, motion: MotionEntry, position: [f32; 2]) -> String {
        let name = free_name(&state_name(wanted), |name| self.has_state(name));
        self.machine_mut()
            .states
            .get_or_insert_default()
            .insert(&name, motion);
        let first = self.states()[0].0.clone();
        if self.has_transitions() {
            self.machine_mut().start.get_or_insert(first);
            self.machine_mut().positions.insert(&name, position);
        }
        name
    }

    pub fn add_transition(&mut self, transition: TransitionEntry) {
        self.machine_mut()
            .transitions
            .get_or_insert_default()
            .push(transition);
    }

    /// A transition from several states still leaves the others.
    pub fn remove_transition(&mut self, index: usize, from: &str) {
        let transitions = self.machine_mut().transitions.get_or_insert_default();
        let sources = transitions[index].from.as_slice().iter();
        transitions[index].from = sources
            .filter(|own| first_part(own) != from)
            .cloned()
            .collect();
        transitions.retain(|own| !own.from.as_slice().is_empty());
        self.machine_mut().transitions.take_if(|own| own.is_empty());
    }

    /// Calls `change` with the transitions of the machine and of each around it, and with the state's name there.
    fn around(&mut self, state: &str, mut change: impl FnMut(&mut Vec<TransitionEntry>, &str)) {
        for depth in 0..=self.scope.path.len() {
            let name = Scope {
                root: Root::Actions,
                path: self.scope.path[depth..].to_vec(),
            }
            .full_name(state);
            let transitions = &mut self.at_depth(depth).transitions;
            transitions.iter_mut().for_each(|own| change(own, &name));
            transitions.take_if(|own| own.is_empty());
        }
    }

    /// Gives the name that it has got.
    pub fn rename_state(&mut self, old: &str, wanted: &str) -> String {
        let new = free_name(&state_name(wanted), |name| {
            name != old && self.has_state(name)
        });
        let own = self.machine_mut();
        let names = own
            .states
            .iter_mut()
            .flat_map(keys)
            .chain(keys(&mut own.positions));
        replace(names.chain(&mut own.start), old, &new);
        self.around(old, |transitions, name| {
            for own in transitions {
                let ends = items(&mut own.from)
                    .iter_mut()
                    .chain(items(&mut own.except))
                    .chain([&mut own.to]);
                for end in ends.filter(|end| is_within(end, name)) {
                    end.replace_range(name.len() - old.len()..name.len(), &new);
                }
            }
        });
        new
    }

    /// With its transitions.
    pub fn remove_state(&mut self, state: &str) {
        let own = self.machine_mut();
        own.states
            .iter_mut()
            .for_each(|states| _ = states.remove(state));
        own.positions.remove(state);
        if own.start.as_deref() == Some(state) {
            own.start = own
                .states
                .as_ref()
                .and_then(|own| Some(own.entries.first()?.0.clone()));
        }
        self.around(state, |transitions, name| {
            for list in transitions
                .iter_mut()
                .flat_map(|own| [&mut own.from, &mut own.except])
            {
                if list.as_slice().iter().any(|own| is_within(own, name)) {
                    *list = list
                        .as_slice()
                        .iter()
                        .filter(|own| !is_within(own, name))
                        .cloned()
                        .collect();
                }
            }
            transitions.retain(|own| !is_within(&own.to, name) && !own.from.as_slice().is_empty());
        });
    }
}

fn is_within(name: &str, outer: &str) -> bool {
    name.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
