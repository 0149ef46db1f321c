//! From a file's bytes to a builder.

use std::path::Path;

use super::keys;
use super::layer::read_layer;
use super::motion::{read_motion, read_root_motion};
use super::reading::{MOST_PARTS, Reading};
use crate::animator::builder::{Graph, GraphBuilder};
use crate::animator::graph::parameter::Kind;
use crate::error::Error;
use crate::json::{Format, Json, Value};
use crate::model::Model;

const FORMAT: Format = Format {
    name: "the graph file",
    tag: "sinew_graph",
    version: 1,
};
const MOST_PARAMETERS: usize = 1024;
const MOST_LAYERS: usize = 64;

impl Graph {
    /// Reads and builds a graph file, in which names refer to the clips and nodes of `model`.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`from_json`](Self::from_json).
    pub fn load(model: &Model, path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_json(model, FORMAT.read(path.as_ref())?)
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
    /// If it is not JSON, is of a newer version, is past a limit, or has a wrong key, name or value.
    /// The error gives the line and column, or the JSON path.
    pub fn from_json(model: &Model, json: impl AsRef<[u8]>) -> Result<Self, Error> {
        let json = FORMAT.parse(json.as_ref())?;
        read_graph(model, &FORMAT.root(&json)?)
    }
}

fn read_graph(model: &Model, value: &Value<'_>) -> Result<GraphBuilder, Error> {
    let object = value.object(keys::GRAPH)?;
    let mut builder = Graph::builder(model);
    for (name, value) in object.or_default("parameters", |all| all.named_up_to(MOST_PARAMETERS))? {
        builder = with_parameter(builder, name, &value)?;
    }
    if let Some(source) = object.get("root_motion") {
        builder = builder.root_motion(read_root_motion(&source, model.skeleton())?);
    }
    let mut reading = Reading::new(model, builder.0.parameters.clone());
    for layer in object.required("layers")?.list_of_up_to(MOST_LAYERS)? {
        builder = builder.layer(read_layer(&mut reading, &layer)?);
    }
    for (name, motion) in object.or_default("actions", |all| all.named_up_to(MOST_PARTS))? {
        builder = builder.action(name, read_motion(&mut reading, &motion)?);
    }
    Ok(builder)
}

fn with_parameter(
    builder: GraphBuilder,
    name: &str,
    value: &Value<'_>,
) -> Result<GraphBuilder, Error> {
    const KINDS: [(&str, Kind); 4] = [
        ("float", Kind::Float),
        ("int", Kind::Int),
        ("bool", Kind::Bool),
        ("trigger", Kind::Trigger),
    ];
    let no_settings = Json::Object([].into());
    let (kind, object) = match value.json {
        Json::Text(_) => (
            value.clone(),
            Value {
                json: &no_settings,
                origin: value.origin.clone(),
            }
            .object(&[])?,
        ),
        Json::Object(_) => {
            let object = value.object(keys::PARAMETER)?;
            (object.required("type")?, object)
        }
        _ => return Err(value.expected(r#"a type such as "float", or an object"#)),
    };
    let kind = kind.choice("type", &KINDS)?;
    object.allow(
        "initial",
        kind != Kind::Trigger,
        "a float, an int or a bool",
    )?;
    object.allow("half_life", kind == Kind::Float, "a float")?;
    object.allow("lifetime", kind == Kind::Trigger, "a trigger")?;
    let mut builder = match kind {
        Kind::Float => builder.damped_float(
            name,
            object.or_default("initial", Value::number)?,
            object.or_default("half_life", Value::number)?,
        ),
        Kind::Int => builder.int(name, object.or_default("initial", Value::int)?),
        Kind::Bool => builder.bool(name, object.or_default("initial", Value::flag)?),
        Kind::Trigger => {
            let lifetime = object.optional("lifetime", Value::number)?;
            builder.expiring_trigger(name, lifetime.unwrap_or(f32::INFINITY))
        }
    };
    if let Some(parameter) = builder.0.parameters.last_mut() {
        parameter.origin = value.origin.clone();
    }
    Ok(builder)
}
