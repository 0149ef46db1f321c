//! Removing the accessors, views and bytes that only replaced or dropped animations used.

use std::collections::BTreeSet;
use std::ops::Range;

use gltf::json::Accessor;
use gltf::json::validation::Checked::Valid;
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::Output;
use super::original::visit_ranges;
use super::paths::{items, retain, visit, whole};

const KEYS: [&str; 2] = [
    "animations/*/samplers/*/input",
    "animations/*/samplers/*/output",
];
const ACCESSOR_USES: [&str; 7] = [
    KEYS[0],
    KEYS[1],
    "meshes/*/primitives/*/attributes/*",
    "meshes/*/primitives/*/indices",
    "meshes/*/primitives/*/targets/*/*",
    "skins/*/inverseBindMatrices",
    "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*",
];
/// The first uses a part of its view, and the others all of it.
const VIEW_USES: [&str; 5] = [
    "accessors/*/bufferView",
    "accessors/*/sparse/indices/bufferView",
    "accessors/*/sparse/values/bufferView",
    "images/*/bufferView",
    "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView",
];
/// How the names start of extensions that use accessors and views only as listed above, or not at all.
const UNDERSTOOD: [&str; 14] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_",
    "KHR_meshopt_compression",
    "KHR_node_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_lod",
    "MSFT_texture_",
    "VRM",
];

/// The accessors that the animations use.
pub(super) fn key_accessors(root: &mut Value) -> BTreeSet<usize> {
    used(root, &KEYS)
}

/// Removes those of `accessors` that nothing uses, with their data.
pub(super) fn prune(document: &mut Output, accessors: &BTreeSet<usize>) {
    let root = &mut document.root;
    let unused = &(accessors - &used(root, &ACCESSOR_USES));
    if unused.is_empty() {
        return;
    }
    let [first_accessor, first_view] = ["accessors", "bufferViews"]
        .map(|list| first_unnamed(root, false, items(&root[list]).len()));
    let unused = BTreeSet::from_iter(unused.range(first_accessor..).copied());
    let removed = remove_all(root, "accessors", &unused, &ACCESSOR_USES);
    let touched = used(&mut json!({"accessors": removed}), &VIEW_USES);
    let touched = BTreeSet::from_iter(touched.range(first_view..).copied());

    let doubtful = ranges_of_views(root, |view| touched.contains(&view));
    let unused = &touched - &used(root, &VIEW_USES);
    let shared = &(&touched - &unused) - &used(root, &VIEW_USES[1..]);
    let needed = needed_ranges(root, &unused, &shared);
    remove_all(root, "bufferViews", &unused, &VIEW_USES);
    Cuts::new(&doubtful, &needed, document.binary.len()).make(document);
}

fn used(root: &mut Value, paths: &[&str]) -> BTreeSet<usize> {
    let mut used = BTreeSet::new();
    for path in paths {
        visit(root, path, &mut |index| used.extend(whole(index)));
    }
    used
}

/// Any whole number in an unknown extension may be an index into a list of this length. This gives the first index past
/// all those, from which on items may go or move.
fn first_unnamed(json: &Value, is_unknown: bool, length: usize) -> usize {
    let within = |inner: &Value| first_unnamed(inner, is_unknown, length);
    let of_extension = |(name, inner): (&String, &Value)| {
        let is_understood = UNDERSTOOD.iter().any(|start| name.starts_with(start));
        first_unnamed(inner, is_unknown || !is_understood, length)
    };
    let of_member = |(key, inner): (&String, &Value)| match (key.as_str(), inner) {
        ("extensions", Value::Object(all)) => all.iter().map(of_extension).max().unwrap_or(0),
        _ => within(inner),
    };
    let most = match json {
        Value::Array(items) => items.iter().map(within).max(),
        Value::Object(members) => members.iter().map(of_member).max(),
        _ => whole(json)
            .filter(|&index| is_unknown && index < length)
            .map(|index| index + 1),
    };
    most.unwrap_or(0)
}

/// Removes items from a top-level list, renumbers their uses, and gives the items.
fn remove_all(root: &mut Value, list: &str, gone: &BTreeSet<usize>, uses: &[&str]) -> Vec<Value> {
    let removed = gone.iter().filter_map(|&index| root[list].get(index));
    let removed = removed.cloned().collect();
    let mut indices = 0..;
    retain(root, list, |_| {
        indices.next().is_some_and(|index| !gone.contains(&index))
    });
    let gone = Vec::from_iter(gone.iter().copied());
    for path in uses {
        visit(root, path, &mut |reference| {
            if let Some(index) = whole(reference) {
                *reference = json!(index - gone.partition_point(|&other| other < index));
            }
        });
    }
    removed
}

fn offset(json: &Value) -> usize {
    whole(&json["byteOffset"]).unwrap_or(0)
}

/// None unless it is of the binary chunk.
fn bytes_of(range: &Value) -> Option<Range<usize>> {
    let end = offset(range).checked_add(whole(&range["byteLength"])?)?;
    (whole(&range["buffer"]) == Some(0)).then_some(offset(range)..end)
}

fn ranges_of_views(root: &mut Value, is_wanted: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut indices = 0..;
    visit(root, "bufferViews/*", &mut |view| {
        if indices.next().is_some_and(&is_wanted) {
            visit_ranges(view, &mut |range| ranges.extend(bytes_of(range)));
        }
    });
    ranges
}

/// Of a view that is `shared` with removed accessors, only the other accessors' bytes are needed, unless it is compressed.
fn needed_ranges(
    root: &mut Value,
    unused: &BTreeSet<usize>,
    shared: &BTreeSet<usize>,
) -> Vec<Range<usize>> {
    let views = &root["bufferViews"];
    let is_plain = |view: &usize| views[view].get("extensions").is_none();
    let shared = BTreeSet::from_iter(shared.iter().copied().filter(is_plain));
    let of_accessor = |accessor: &Value| {
        let view = whole(&accessor["bufferView"]).filter(|view| shared.contains(view))?;
        let all = bytes_of(&views[view])?;
        let start = all.start.saturating_add(offset(accessor));
        let length = length_of(accessor, whole(&views[view]["byteStride"]));
        Some(start..length.map_or(all.end, |length| start.saturating_add(length)))
    };
    let mut needed = Vec::from_iter(items(&root["accessors"]).iter().filter_map(of_accessor));
    needed.extend(ranges_of_views(root, |view| {
        !unused.contains(&view) && !shared.contains(&view)
    }));
    needed
}

/// From its first element to the end of its last. None for a matrix of less than floats, whose columns are padded.
fn length_of(accessor: &Value, stride: Option<usize>) -> Option<usize> {
    let accessor = Accessor::deserialize(accessor).ok()?;
    let (Valid(component), Valid(shape)) = (accessor.component_type, accessor.type_) else {
        return None;
    };
    let is_padded = component.0.size() < 4 && json!(shape).as_str()?.starts_with("MAT");
    let size = component.0.size() * shape.multiplicity();
    let steps = usize::try_from(accessor.count.0.checked_sub(1)?).ok()?;
    let length = steps.checked_mul(stride.unwrap_or(size))?.checked_add(size);
    length.filter(|_| !is_padded)
}

/// The runs of the binary chunk that go, in rising order. They are of whole words, so that the rest stays aligned.
struct Cuts {
    ranges: Vec<Range<usize>>,
    /// For each, the bytes of those before it.
    earlier: Vec<usize>,
}

impl Cuts {
    fn new(doubtful: &[Range<usize>], needed: &[Range<usize>], length: usize) -> Self {
        // Each is a place, and how the numbers of doubtful and of needed ranges change there.
        let mut edges: Vec<(usize, [isize; 2])> = Vec::new();
        for (ranges, step) in [(doubtful, [1, 0]), (needed, [0, 1])] {
            for range in ranges
                .iter()
                .filter(|range| range.start < length.min(range.end))
            {
                edges.push((range.start / 4 * 4, step));
                let end = range.end.min(length).next_multiple_of(4);
                edges.push((end, step.map(|count| -count)));
            }
        }
        edges.sort_unstable();
        let mut cuts = Self {
            ranges: Vec::new(),
            earlier: Vec::new(),
        };
        let (mut doubts, mut needs, mut total) = (0, 0, 0);
        for pair in edges.windows(2) {
            let [(start, [doubt, need]), (end, _)] = [pair[0], pair[1]];
            doubts += doubt;
            needs += need;
            if doubts > 0 && needs == 0 && start < end {
                cuts.ranges.push(start..end);
                cuts.earlier.push(total);
                total += end - start;
            }
        }
        cuts
    }

    /// Where a place in the chunk is after the cuts.
    fn moved(&self, place: usize) -> usize {
        let passed = self.ranges.partition_point(|cut| cut.start < place);
        passed.checked_sub(1).map_or(place, |last| {
            let cut = &self.ranges[last];
            place - self.earlier[last] - (cut.end.min(place) - cut.start)
        })
    }

    fn make(&self, document: &mut Output) {
        let views = Vec::from_iter(items(&document.root["bufferViews"]).iter().map(bytes_of));
        let set = |json: &mut Value, key: &str, number: usize| {
            if whole(&json[key]).unwrap_or(0) != number {
                json[key] = json!(number);
            }
        };
        visit(&mut document.root, "accessors/*", &mut |accessor| {
            let view = whole(&accessor["bufferView"]).and_then(|view| views.get(view));
            if let Some(Some(view)) = view {
                let start = self.moved(view.start.saturating_add(offset(accessor)));
                set(accessor, "byteOffset", start - self.moved(view.start));
            }
        });
        visit(&mut document.root, "bufferViews/*", &mut |view| {
            visit_ranges(view, &mut |range| {
                if let Some(Range { start, end }) = bytes_of(range) {
                    set(range, "byteOffset", self.moved(start));
                    set(range, "byteLength", self.moved(end) - self.moved(start));
                }
            });
        });
        let binary = &mut document.binary;
        let length = binary.len();
        let ends = self.ranges.iter().skip(1).map(|cut| cut.start);
        for (cut, end) in self.ranges.iter().zip(ends.chain([length])) {
            let start = cut.end.min(length);
            binary.copy_within(start..end, self.moved(start));
        }
        binary.truncate(self.moved(length));
    }
}
