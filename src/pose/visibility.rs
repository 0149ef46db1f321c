//! Which nodes of a pose are hidden.

/// For each node, 1 if it is hidden and 0 if not; a difference between poses may have -1. The list
/// ends early where the rest is 0, and so is empty for most characters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Visibility(Vec<f32>);

impl Visibility {
    #[inline]
    pub fn hiddenness(&self, node: usize) -> f32 {
        self.0.get(node).copied().unwrap_or(0.0)
    }

    pub fn set_hiddenness(&mut self, node: usize, hiddenness: f32) {
        if node >= self.0.len() {
            if hiddenness == 0.0 {
                return;
            }
            self.0.resize(node + 1, 0.0);
        }
        self.0[node] = hiddenness;
    }

    /// The node's own switch, whatever its ancestors' are.
    #[inline]
    pub fn is_hidden(&self, node: usize) -> bool {
        self.hiddenness(node) > 0.5
    }

    /// If false, no node is hidden.
    #[inline]
    pub fn may_hide(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Allocates only to grow.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        if self.may_hide() || other.may_hide() {
            self.0.clone_from(&other.0);
        }
    }

    /// Takes the other side's switches where it has at least half the weight. Averaging them instead
    /// would hide all of three weapons that three clips each show one of.
    #[inline]
    pub fn blend(&mut self, other: &Self, weight_of: impl Fn(usize) -> f32) {
        self.combine(
            other,
            |node, own, goal| if weight_of(node) >= 0.5 { goal } else { own },
        );
    }

    #[inline]
    pub fn add(&mut self, difference: &Self, weight_of: impl Fn(usize) -> f32) {
        self.combine(difference, |node, own, change| {
            if weight_of(node) >= 0.5 {
                (own + change).clamp(0.0, 1.0)
            } else {
                own
            }
        });
    }

    pub fn subtract(&mut self, reference: &Self) {
        self.combine(reference, |_, own, base| own - base);
    }

    /// Replaces each node's hiddenness with `mix` of the node, its own and `other`'s. Two zeros
    /// must give zero.
    #[inline]
    fn combine(&mut self, other: &Self, mix: impl Fn(usize, f32, f32) -> f32) {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0.0);
        }
        for (node, own) in self.0.iter_mut().enumerate() {
            *own = mix(node, *own, other.hiddenness(node));
        }
    }
}
