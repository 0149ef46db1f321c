//! From a whole file to a builder.

use std::collections::BTreeMap;
use std::path::Path;

use super::layer::read_layer;
use super::motion::read_motion;
use super::reading::{ParameterUse, Reading, Way, at_most, refuse, whole_number};
use super::settings::read_root_motion;
use crate::animator::builder::{Graph, GraphBuilder};
use crate::animator::graph::parameter::{Kind, NUMBERS, Parameter, Trigger, Value, find_parameter};
use crate::documents::{
    GraphFile, InitialValue, Located, ParameterEntry, ParameterType, Scope, ShortOr,
};
use crate::error::{Error, Origin};
use crate::model::Model;

const MOST_PARAMETERS: usize = 1024;
const MOST_LAYERS: usize = 64;

impl Graph {
    /// Reads and builds a graph file, in which names refer to the clips and nodes of `model`. Its rig set-up is for a
    /// [character](crate::character::CharacterBuilder::file).
    ///
    /// # Errors
    /// As for [`GraphFile::load`], [`GraphBuilder::file`] and [`build`](GraphBuilder::build).
    pub fn load(model: &Model, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::builder(model).file(&GraphFile::load(path)?)?.build()
    }

    /// Builds the graph that a file's text or bytes describe. See also [`warnings`](Self::warnings).
    ///
    /// # Errors
    /// As for [`GraphBuilder::from_json`] and [`build`](GraphBuilder::build).
    pub fn from_json(model: &Model, json: impl AsRef<[u8]>) -> Result<Self, Error> {
        GraphBuilder::from_json(model, json)?.build()
    }
}

impl GraphBuilder {
    /// Starts with what a graph file describes, for code to add layers and actions to.
    ///
    /// # Errors
    /// As for [`GraphFile::from_json`] and [`file`](Self::file).
    pub fn from_json(model: &Model, json: impl AsRef<[u8]>) -> Result<Self, Error> {
        Graph::builder(model).file(&GraphFile::from_json(json)?)
    }

    /// Adds a file's parameters, root motion, layers and actions.
    ///
    /// # Errors
    /// If it has a wrong name, or keys that do not go together. The error gives the JSON path.
    pub fn file(self, file: &GraphFile) -> Result<Self, Error> {
        let scope = Scope::of(file);
        let mut reading = Reading {
            description: self.0,
            file: scope.merged()?,
            uses: Vec::new(),
            motions: Default::default(),
            transitions: Default::default(),
        };
        at_most(
            reading.file.layers.len(),
            MOST_LAYERS,
            &Origin::root().key("layers"),
        )?;
        for layer in std::mem::take(&mut reading.file.layers) {
            let layer = read_layer(&mut reading, &layer)?;
            reading.description.layers.push(layer);
        }
        // An action may include a file that has more of them.
        let mut actions = BTreeMap::new();
        while let Some((
            name,
            Located {
                entry,
                origin,
                scope,
            },
        )) = reading.file.actions.pop_first()
        {
            if !actions.contains_key(name) {
                actions.insert(
                    name.to_owned(),
                    read_motion(&mut reading, &scope, entry, origin)?,
                );
            }
        }
        reading.description.actions.extend(actions);
        if let Some(Located { entry, origin, .. }) = &reading.file.root_motion {
            reading.description.root_motion = Some(read_root_motion(&reading, entry, origin)?);
        }
        at_most(
            reading.file.parameters.len(),
            MOST_PARAMETERS,
            &Origin::root().key("parameters"),
        )?;
        let mut description = reading.description;
        for (name, located) in &reading.file.parameters {
            description.parameters.push(read_parameter(name, located)?);
        }
        reading
            .uses
            .iter()
            .try_for_each(|own| check_use(&description.parameters, own))?;
        scope.check_aliases()?;
        Ok(Self(description))
    }
}

fn read_parameter(
    name: &str,
    Located { entry, origin, .. }: &Located<'_, ShortOr<ParameterType, ParameterEntry>>,
) -> Result<Parameter, Error> {
    let entry = entry.full(|&kind| ParameterEntry::new(kind));
    let kind = entry.r#type;
    refuse(
        entry.half_life.is_some() && kind != ParameterType::Float,
        origin,
        "half_life",
        "a float",
    )?;
    refuse(
        entry.lifetime.is_some() && kind != ParameterType::Trigger,
        origin,
        "lifetime",
        "a trigger",
    )?;
    refuse(
        entry.initial.is_some() && kind == ParameterType::Trigger,
        origin,
        "initial",
        "a float, an int or a bool",
    )?;
    let place = origin.key("initial");
    let number = || match entry.initial {
        Some(InitialValue::Flag(flag)) => {
            Err(place.fault(format_args!("expected a number, and found {flag}")))
        }
        Some(InitialValue::Number(number)) => Ok(number),
        None => Ok(0.0),
    };
    let initial = match (kind, &entry.initial) {
        (ParameterType::Float, _) => Value::float(number()? as f32),
        (ParameterType::Int, _) => Value::Int(whole_number(number()?, &place)?),
        (ParameterType::Bool, Some(InitialValue::Number(number))) => {
            return Err(place.fault(format_args!(
                "expected true or false, and found the number {number}"
            )));
        }
        (ParameterType::Bool, initial) => Value::Bool(*initial == Some(InitialValue::Flag(true))),
        (ParameterType::Trigger, _) => Value::Trigger(Trigger::Clear),
    };
    Ok(Parameter {
        half_life: entry.half_life.unwrap_or(0.0),
        lifetime: entry.lifetime.unwrap_or(f32::INFINITY),
        origin: origin.clone(),
        ..Parameter::new(name, initial)
    })
}

/// The builder finds these too, but could not say how to write them.
fn check_use(
    parameters: &[Parameter],
    ParameterUse { name, origin, way }: &ParameterUse<'_>,
) -> Result<(), Error> {
    let declared = parameters.iter().find(|declared| declared.name == *name);
    match (way, declared.map(|declared| declared.initial.kind())) {
        (Way::Blended, _) => find_parameter(parameters, name, NUMBERS)
            .map(drop)
            .map_err(|error| origin.locate(error)),
        (_, Some(Kind::Trigger)) => Err(origin.fault(r#"it is a trigger, which goes under "on""#)),
        (Way::Matched, Some(Kind::Float)) => {
            Err(origin.fault(r#"expected for a float a comparison, such as {"above": 0.5}"#))
        }
        _ => Ok(()),
    }
}
