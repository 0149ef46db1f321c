//! The keys of each kind of object. `docs/graph.schema.json` has the same.

pub(super) const GRAPH: &[&str] = &[
    "$schema",
    "sinew_graph",
    "parameters",
    "root_motion",
    "layers",
    "actions",
];
pub(super) const PARAMETER: &[&str] = &["type", "initial", "half_life", "lifetime"];
pub(super) const ROOT_MOTION: &[&str] = &["node", "axes", "turning", "unblended"];
pub(super) const LAYER: &[&str] = &[
    "name",
    "motion",
    "mask",
    "weight",
    "additive",
    "in_model_space",
    "keyed_only",
    "speed",
    "speed_from",
];
pub(super) const MASK_PART: &[&str] = &["subtree", "node", "weight"];
pub(super) const MOTION: &[&str] = &[
    "clip",
    "blend_1d",
    "blend_2d",
    "blend_by_speed",
    "states",
    "difference_from",
    "motions",
    "at",
    "start",
    "transitions",
    "speed",
    "speed_from",
    "repeat",
    "range",
    "events",
    "windows",
    "sync_markers",
    "sync_feet",
    "root_motion",
];
pub(super) const REFERENCE: &[&str] = &["clip", "time"];
pub(super) const TRANSITION: &[&str] = &[
    "from",
    "to",
    "except",
    "on",
    "when",
    "during",
    "at_marker",
    "at_phase",
    "after_lengths",
    "in_step",
    "starting_at",
    "cross_fade",
    "inertialize",
    "uninterruptible",
];
pub(super) const COMPARISON: &[&str] = &["above", "below", "equal", "not_equal"];

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_schema_has_the_same_keys() {
        let schema: serde_json::Value =
            serde_json::from_str(include_str!("../../../docs/graph.schema.json")).unwrap();
        let kinds = [
            ("", GRAPH),
            ("/definitions/parameter/anyOf/1", PARAMETER),
            ("/definitions/root_motion/anyOf/1", ROOT_MOTION),
            ("/definitions/layer", LAYER),
            ("/definitions/mask_part/anyOf/1", MASK_PART),
            ("/definitions/motion/anyOf/2", MOTION),
            ("/definitions/reference/anyOf/1", REFERENCE),
            ("/definitions/transition", TRANSITION),
            ("/definitions/condition/anyOf/2", COMPARISON),
        ];
        for (pointer, keys) in kinds {
            let object = schema.pointer(pointer).unwrap();
            let published = object["properties"]
                .as_object()
                .unwrap()
                .keys()
                .map(String::as_str);
            let own: BTreeSet<_> = keys.iter().copied().chain([crate::json::NOTE]).collect();
            assert_eq!(published.collect::<BTreeSet<_>>(), own, "{pointer}");
            assert_eq!(object["additionalProperties"], false);
        }
    }
}
