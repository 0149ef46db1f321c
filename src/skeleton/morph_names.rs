//! Matching the morph targets of two skeletons by name.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Skeleton;
use super::names::plain;

/// One morph target of one node's meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Morph {
    pub node: usize,
    pub index: usize,
}

/// For each of one skeleton's morph targets, those of another that it stands for.
#[derive(Debug)]
pub(crate) struct MorphMatches(BTreeMap<Morph, Vec<Morph>>);

impl MorphMatches {
    /// A target goes to the one of its name on the matching mesh, or by its index if either has no
    /// name. Without a matching mesh, it goes to all of its name that nothing else has taken.
    pub fn new(from: &Skeleton, to: &Skeleton, nodes: &[Option<usize>]) -> Self {
        let holders = matching_holders(from, to, nodes);
        let mut matches: BTreeMap<Morph, Vec<Morph>> = BTreeMap::new();
        for (node, holder) in holders.iter().enumerate() {
            let Some(holder) = *holder else { continue };
            let indices = matching_indices((from, node), (to, holder))
                .into_iter()
                .enumerate();
            matches.extend(indices.filter_map(|(own, index)| {
                Some((
                    Morph { node, index: own },
                    vec![Morph {
                        node: holder,
                        index: index?,
                    }],
                ))
            }));
        }
        let taken: HashSet<Morph> = matches.values().flatten().copied().collect();
        let mut free: HashMap<String, Vec<Morph>> = HashMap::new();
        for morph in
            all_morphs(to).filter(|morph| !taken.contains(morph) && !to.is_control(morph.node))
        {
            free.entry(plain(to.morph_name(morph.node, morph.index)))
                .or_default()
                .push(morph);
        }
        free.remove("");
        for morph in all_morphs(from)
            .filter(|morph| holders[morph.node].is_none() && !from.repeats_controls(morph.node))
        {
            matches.extend(
                free.remove(&plain(from.morph_name(morph.node, morph.index)))
                    .map(|all| (morph, all)),
            );
        }
        Self(matches)
    }

    pub fn of(&self, node: usize, index: usize) -> &[Morph] {
        self.0
            .get(&Morph { node, index })
            .map_or(&[], Vec::as_slice)
    }
}

pub(crate) fn all_morphs(skeleton: &Skeleton) -> impl Iterator<Item = Morph> {
    let of_node =
        |node: usize| (0..skeleton.morph_range(node).len()).map(move |index| Morph { node, index });
    (0..skeleton.node_count()).flat_map(of_node)
}

/// For each node of `from` with morph weights, the node of `to` that holds the same mesh's.
/// Optimisers move a mesh from its node to an unnamed child, in either file.
pub(crate) fn matching_holders(
    from: &Skeleton,
    to: &Skeleton,
    nodes: &[Option<usize>],
) -> Vec<Option<usize>> {
    let holds = |skeleton: &Skeleton, node: usize| !skeleton.morph_range(node).is_empty();
    let mut moved = vec![None; to.node_count()];
    for node in to
        .depth_first()
        .rev()
        .filter(|&node| holds(to, node) && to.name(node).is_empty())
    {
        if let Some(parent) = to.parent(node) {
            moved[parent] = Some(node);
        }
    }
    let holder = |node: usize| {
        let parent = from.parent(node).filter(|_| from.name(node).is_empty());
        let namesake = nodes[node].or_else(|| nodes[parent?])?;
        if holds(to, namesake) {
            Some(namesake)
        } else {
            moved[namesake]
        }
    };
    (0..from.node_count())
        .map(|node| holds(from, node).then(|| holder(node)).flatten())
        .collect()
}

/// For each morph target of one node, its index among another's.
pub(crate) fn matching_indices(
    from: (&Skeleton, usize),
    to: (&Skeleton, usize),
) -> Vec<Option<usize>> {
    let [own, others] =
        [from, to].map(|(skeleton, node)| Vec::from_iter(skeleton.morph_names(node)));
    let indexed = || others.iter().enumerate().rev();
    let exact: HashMap<&str, usize> = indexed().map(|(index, &name)| (name, index)).collect();
    let loose: HashMap<String, usize> = indexed()
        .map(|(index, name)| (plain(name), index))
        .collect();
    let find = |(index, &name): (usize, &&str)| match others.get(index) {
        Some(&other) if other == name || name.is_empty() => Some(index),
        _ if name.is_empty() => None,
        other => {
            let named = exact.get(name).or_else(|| loose.get(&plain(name))).copied();
            named.or(other.is_some_and(|other| other.is_empty()).then_some(index))
        }
    };
    own.iter().enumerate().map(find).collect()
}

/// For each morph weight of `new`, the one of `old` that it goes with: the same on its node's namesake,
/// or else the first of its name.
pub(crate) fn weights_by_name(
    old: &Skeleton,
    new: &Skeleton,
    namesakes: &[Option<usize>],
) -> Vec<Option<usize>> {
    let weight = |Morph { node, index }: Morph| old.morph_range(node).start + index;
    let mut first: HashMap<&str, usize> = HashMap::new();
    for morph in all_morphs(old).filter(|morph| !old.is_control(morph.node)) {
        first
            .entry(old.morph_name(morph.node, morph.index))
            .or_insert(weight(morph));
    }
    first.remove("");
    let of_node = |node: usize| {
        let indices = namesakes[node]
            .map(|namesake| (namesake, matching_indices((new, node), (old, namesake))));
        let first = &first;
        (0..new.morph_range(node).len()).map(move |index| match &indices {
            Some((node, indices)) => {
                indices[index].map(|index| weight(Morph { node: *node, index }))
            }
            None => first.get(new.morph_name(node, index)).copied(),
        })
    };
    (0..new.node_count()).flat_map(of_node).collect()
}
