//! The published schemas are what these types give. `SINEW_RECORD=1 cargo test --lib schema` writes them again.

use std::path::Path;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::bone_map::BoneMap;
use super::graph::GraphFile;
use super::layout::to_text;

fn check<T: JsonSchema>(name: &str) {
    let schema = SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<T>();
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("docs")
        .join(name);
    if std::env::var_os("SINEW_RECORD").is_some() {
        std::fs::write(&path, to_text(&schema) + "\n").unwrap();
    }
    let published: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert!(
        published == schema.to_value(),
        "{name} is stale; run this test with SINEW_RECORD=1"
    );
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    check::<GraphFile>("graph.schema.json");
    check::<BoneMap>("bones.schema.json");
}
