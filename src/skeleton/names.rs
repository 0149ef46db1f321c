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
    let mut sources = vec![None; to.node_count()];
    for (node, other) in matches.iter().enumerate() {
        if let Some(other) = *other {
            sources[other] = Some(node);
        }
    }
    let of_target = chance_matches(to, from, &sources).filter_map(|node| sources[node]);
    for node in Vec::from_iter(chance_matches(from, to, &matches).chain(of_target)) {
        matches[node] = None;
    }
    matches
}

/// The highest matched nodes whose namesakes hold nothing that they hold, as when an armature has the name of the other
/// file's mesh.
fn chance_matches(
    from: &Skeleton,
    to: &Skeleton,
    matches: &[Option<usize>],
) -> impl Iterator<Item = usize> {
    let mut tops = vec![None; from.node_count()];
    let mut agrees = vec![None; from.node_count()];
    for node in from.depth_first() {
        let above = from.parent(node).and_then(|parent| tops[parent]);
        tops[node] = above.or(matches[node].map(|other| (node, other)));
        if let Some(((top, other_top), other)) = above.zip(matches[node]) {
            *agrees[top].get_or_insert(false) |= to.is_within(other, other_top);
        }
    }
    (0..agrees.len()).filter(move |&node| agrees[node] == Some(false))
}
