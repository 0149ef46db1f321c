//! Matching the nodes of two skeletons by name.

use std::collections::HashMap;

use super::Skeleton;

/// A name without its namespace (`mixamorig:`, `Armature|`), case or punctuation, which exporters
/// add, change and drop.
pub(crate) fn plain(name: &str) -> String {
    let bare = name.rsplit([':', '|']).next().unwrap_or(name);
    let letters: String = bare
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect();
    match letters.strip_prefix("mixamorig") {
        Some(rest) => rest
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .to_owned(),
        None => letters,
    }
}

/// For each node of `from`, the node of `to` with the same name, or else the same plain name. No
/// node is matched twice. Where a name repeats, a node under the matching parent is preferred.
pub(crate) fn match_nodes(from: &Skeleton, to: &Skeleton) -> Vec<Option<usize>> {
    let mut matches: Vec<Option<usize>> = vec![None; from.node_count()];
    let mut taken = vec![false; to.node_count()];
    let keys: [fn(&str) -> String; 2] = [str::to_owned, plain];
    for key in keys {
        // Each node is listed under its name, and under its name and parent; the first is last.
        let mut candidates: HashMap<(String, Option<usize>), Vec<usize>> = HashMap::new();
        for node in to.depth_first().rev() {
            for parent in [None, to.parent(node)] {
                candidates
                    .entry((key(to.name(node)), parent))
                    .or_default()
                    .push(node);
            }
        }
        for node in from.depth_first() {
            let name = key(from.name(node));
            if matches[node].is_some() || name.is_empty() {
                continue;
            }
            let parent = from.parent(node).and_then(|parent| matches[parent]);
            matches[node] = [parent, None].into_iter().find_map(|parent| {
                let listed = candidates.get_mut(&(name.clone(), parent))?;
                std::iter::from_fn(|| listed.pop())
                    .find(|&candidate| !std::mem::replace(&mut taken[candidate], true))
            });
        }
    }
    matches
}
