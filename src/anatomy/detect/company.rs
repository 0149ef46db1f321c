//! Keeping to one character of a file that has several.

use super::detection::detect;
use super::given::Given;
use crate::anatomy::survey::Survey;

/// No humanoid has fewer joints.
const FEWEST_JOINTS: usize = 13;
/// Rigs fork that high up for other reasons too, but seldom more often.
const MOST_FORKS: usize = 4;

/// The survey of the character that has the given bones, or else of the largest. Two branches of the tree are two
/// characters if each is a humanoid without the other.
pub(crate) fn one_character<'a>(survey: Survey<'a>, given: &Given) -> Survey<'a> {
    let skeleton = survey.skeleton;
    let mut sizes = vec![0; skeleton.node_count()];
    for node in skeleton.depth_first().rev() {
        sizes[node] += usize::from(survey.is_candidate(node) && !survey.hints[node].is_control);
        if let Some(parent) = skeleton.parent(node) {
            sizes[parent] += sizes[node];
        }
    }
    let anchors = Vec::from_iter(given.nodes.into_iter().flatten());
    let mut branches = Vec::from_iter(
        skeleton
            .depth_first()
            .filter(|&node| skeleton.parent(node).is_none()),
    );
    let mut forks = 0;
    while forks < MOST_FORKS {
        branches.retain(|&node| sizes[node] >= FEWEST_JOINTS);
        branches.sort_by_key(|&node| std::cmp::Reverse(sizes[node]));
        let holds_given = |&top: &usize| anchors.iter().all(|&node| skeleton.is_within(node, top));
        let Some(own) = branches.iter().copied().find(holds_given) else {
            break;
        };
        if let Some(&other) = branches.iter().find(|&&other| other != own) {
            let alone = survey.within(own);
            if detect(&survey.within(other), &Given::default()).is_ok()
                && detect(&alone, given).is_ok()
            {
                return alone;
            }
            forks += 1;
        }
        branches = skeleton.children(own).collect();
    }
    survey
}
