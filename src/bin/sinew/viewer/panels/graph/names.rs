//! What a graph's forms can choose from.

use egui::Ui;
use sinew::animator::trace::Reading;
use sinew::documents::{GraphFile, ParameterType, ShortOr};
use sinew::import::printable;

use crate::inputs::clip_choice::free_name;
use crate::viewer::graph::editing;
use crate::viewer::panels::fields;
use crate::viewer::state::State;

pub const TYPES: [(ParameterType, &str); 4] = [
    (ParameterType::Trigger, "trigger"),
    (ParameterType::Bool, "bool"),
    (ParameterType::Float, "float"),
    (ParameterType::Int, "int"),
];

pub struct Names {
    pub clips: Vec<String>,
    pub layers: Vec<String>,
    pub parameters: Vec<(String, ParameterType)>,
    /// How many of those the graph had. Forms have added the rest.
    known: usize,
    /// Those of the clips' curves, and of the float parameters.
    pub signals: Vec<String>,
    pub has_database: bool,
}

impl Names {
    pub fn new(state: &State) -> Self {
        let (document, file) = (&state.document, &state.work.graph);
        let mut parameters =
            Vec::from_iter(
                file.parameters
                    .entries
                    .iter()
                    .map(|(name, entry)| match entry {
                        ShortOr::Short(own) => (name.clone(), *own),
                        ShortOr::Full(own) => (name.clone(), own.r#type),
                    }),
            );
        // Included files have some, and using one declares it.
        let built = state.graph.iter().filter(|_| state.graph_fault.is_none());
        for own in built.flat_map(|player| &player.latest.outline.parameters) {
            if file.parameters.get(&own.name).is_none() {
                parameters.push((
                    own.name.clone(),
                    match own.initial {
                        Reading::Int(_) => ParameterType::Int,
                        Reading::Bool(_) => ParameterType::Bool,
                        Reading::Trigger(_) => ParameterType::Trigger,
                        _ => ParameterType::Float,
                    },
                ));
            }
        }
        let curves = state
            .model
            .clips()
            .iter()
            .flat_map(|clip| clip.curves().map(|own| own.0));
        let floats = parameters
            .iter()
            .filter(|own| own.1 == ParameterType::Float);
        let mut signals =
            Vec::from_iter(curves.chain(floats.map(|own| &*own.0)).map(str::to_owned));
        signals.sort();
        signals.dedup();
        Self {
            clips: document
                .kept_clips()
                .map(|clip| document.names[clip].clone())
                .collect(),
            layers: editing::layers(file)
                .iter()
                .map(|own| own.name.clone())
                .collect(),
            has_database: document.character.import.asset().database().is_some(),
            known: parameters.len(),
            parameters,
            signals,
        }
    }

    /// What a new motion starts with: an idle, or else the first clip.
    pub fn plainest_clip(&self) -> Vec<String> {
        let idles = self
            .clips
            .iter()
            .filter(|name| name.to_lowercase().contains("idle"));
        Vec::from_iter(
            idles
                .min_by_key(|name| name.len())
                .or(self.clips.first())
                .cloned(),
        )
    }

    pub fn of_type(&self, wanted: ParameterType) -> Vec<String> {
        let own = self.parameters.iter().filter(|own| own.1 == wanted);
        own.map(|own| own.0.clone()).collect()
    }

    pub fn type_of(&self, name: &str) -> Option<ParameterType> {
        self.parameters
            .iter()
            .find(|own| own.0 == name)
            .map(|own| own.1)
    }

    /// Gives the name that it has got.
    pub fn add(&mut self, wanted: &str, of_type: ParameterType) -> String {
        let name = free_name(wanted, |name| self.type_of(name).is_some());
        self.parameters.push((name.clone(), of_type));
        name
    }

    /// That which has this name and type, or else a new one.
    pub fn find_or_add(&mut self, wanted: &str, of_type: ParameterType) -> String {
        match self.type_of(wanted) {
            Some(own) if own == of_type => wanted.to_owned(),
            _ => self.add(wanted, of_type),
        }
    }

    /// A list of the parameters of these types, which also makes one of the first.
    pub fn choose(&mut self, ui: &mut Ui, name: &str, value: &mut String, types: &[ParameterType]) {
        fields::list(ui, name, &value.clone(), |ui| {
            for (own, _) in self.parameters.iter().filter(|own| types.contains(&own.1)) {
                ui.selectable_value(value, own.clone(), printable(own));
            }
            if ui.button("A new parameter").clicked() {
                *value = self.add("parameter", types[0]);
            }
        });
    }

    pub fn declare_in(&self, file: &mut GraphFile) {
        for (name, of_type) in &self.parameters[self.known..] {
            file.parameters.insert(name, ShortOr::Short(*of_type));
        }
    }
}
