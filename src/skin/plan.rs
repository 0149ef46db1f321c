//! The kernel that turns local poses into palettes, one character to a lane.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use glam::{Affine3A, Vec3};

use super::Skin;
use crate::math::Matrix3x4;
use crate::pose::lanes::PoseLanes;
use crate::pose::locals::{ROTATION, SCALE, TRANSLATION};
use crate::pose::{Pose, local_matrices};
use crate::simd::*;
use crate::skeleton::Skeleton;

/// The model matrices of one node, for each lane: twelve registers.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct WideMatrix([Quad; 3 * MOST_LANES]);

/// A depth-first walk over the joints and their ancestors. It keeps one matrix per level of the
/// tree rather than one per node, which keeps the work inside the first-level cache.
#[derive(Debug)]
pub(super) struct Plan {
    steps: Vec<Step>,
    /// Each step's joints in turn.
    joints: Vec<Joint>,
    skeleton: Skeleton,
}

/// What one thread needs to follow a [`Plan`].
#[derive(Debug)]
pub(super) struct Workspace {
    /// The identity, and then a matrix for each level of the tree.
    stack: Vec<WideMatrix>,
    /// Where the lanes without a character write.
    idle: Vec<Matrix3x4>,
    /// For a character on its own: the nodes that it has moved, their local matrices, and a stack like the wide one.
    moved_nodes: Vec<usize>,
    locals: Vec<Matrix3x4>,
    narrow_stack: Vec<Matrix3x4>,
}

#[derive(Debug)]
struct Step {
    node: usize,
    /// From 1 for a root.
    depth: usize,
    is_leaf: bool,
    joint_count: usize,
    /// Whether it and all its ancestors rest at the identity.
    rests_in_model_space: bool,
    has_unit_scale: bool,
    rest_matrix: Matrix3x4,
}

#[derive(Debug)]
struct Joint {
    /// Its place in the palette.
    index: usize,
    offset: Matrix3x4,
    /// The node's rest matrix times the offset.
    offset_at_rest: Matrix3x4,
}

impl Plan {
    pub fn new(skin: &Skin) -> Self {
        let skeleton = &skin.skeleton;
        let rest = skin.skeleton.rest_locals();
        let mut steps = Vec::<Step>::new();
        let mut all_joints = Vec::new();
        let mut depths = vec![0; skeleton.node_count()];
        let mut in_model_space = vec![false; skeleton.node_count()];
        let mut rest_matrices = vec![Matrix3x4::IDENTITY; rest.stride()];
        vectorized!(simd => local_matrices(simd, rest, &mut rest_matrices));
        for (node, joints) in skin.walk() {
            depths[node] = 1 + skeleton.parent(node).map_or(0, |parent| depths[parent]);
            if let Some(last) = steps.last_mut() {
                last.is_leaf = last.depth >= depths[node];
            }
            let rest_matrix = rest_matrices[node];
            in_model_space[node] = rest_matrix == Matrix3x4::IDENTITY
                && skeleton
                    .parent(node)
                    .is_none_or(|parent| in_model_space[parent]);
            steps.push(Step {
                node,
                depth: depths[node],
                is_leaf: true,
                joint_count: joints.len(),
                rests_in_model_space: in_model_space[node],
                has_unit_scale: rest.get(node).scale == Vec3::ONE,
                rest_matrix,
            });
            all_joints.extend(joints.into_iter().map(|index| Joint {
                index,
                offset: skin.offsets[index],
                offset_at_rest:
                    (Affine3A::from(rest_matrix) * Affine3A::from(skin.offsets[index])).into(),
            }));
        }
        Self {
            steps,
            joints: all_joints,
            skeleton: skeleton.clone(),
        }
    }

    pub fn workspace(&self) -> Workspace {
        let depth = self.steps.iter().map(|step| step.depth).max().unwrap_or(0);
        Workspace {
            stack: vec![WideMatrix([[0.0; 4]; _]); depth + 1],
            idle: vec![Matrix3x4::IDENTITY; self.joints.len() + MOST_LANES],
            moved_nodes: vec![0; self.steps.len() + MOST_LANES],
            locals: vec![Matrix3x4::IDENTITY; self.steps.len() + MOST_LANES],
            narrow_stack: vec![Matrix3x4::IDENTITY; depth + 1],
        }
    }

    /// Writes a palette for each of `poses`, of which there are at most as many as `set` has lanes.
    pub fn run(
        &self,
        set: InstructionSet,
        poses: &[&Pose],
        workspace: &mut Workspace,
        palettes: &mut [Matrix3x4],
    ) {
        vectorized!(set, simd => self.walk(simd, poses, workspace, palettes));
    }

    /// Writes one palette, with the bits that [`run`](Self::run) gives to copies of `pose`.
    pub fn run_alone(
        &self,
        set: InstructionSet,
        pose: &Pose,
        workspace: &mut Workspace,
        palette: &mut [Matrix3x4],
    ) {
        vectorized!(set, simd => self.walk_alone(simd, pose, workspace, palette));
    }

    #[inline(always)]
    fn walk_alone<S: Simd>(
        &self,
        simd: S,
        pose: &Pose,
        workspace: &mut Workspace,
        palette: &mut [Matrix3x4],
    ) {
        let Workspace {
            moved_nodes,
            locals,
            narrow_stack: stack,
            ..
        } = workspace;
        let poses = [pose];
        let input = PoseLanes::new(self.skeleton.rest_locals(), &poses);
        let mut count = 0;
        for step in &self.steps {
            moved_nodes[count] = step.node;
            count += usize::from(input.moved(step.node) != [false; 3]);
        }
        // Here the nodes are in the lanes.
        let [translations, rotations, scales] = pose.locals.parts();
        for first in (0..count).step_by(lanes::<S>()) {
            let nodes = &moved_nodes[first..][..lanes::<S>()];
            let rows = affine_rows(
                simd,
                gather(simd, |lane| &translations[nodes[lane]]),
                gather(simd, |lane| &rotations[nodes[lane]]),
                gather(simd, |lane| &scales[nodes[lane]]),
            );
            let matrices = locals[first..][..lanes::<S>()].as_mut_ptr();
            // SAFETY: there is a matrix for each lane, and each is lent once.
            #[allow(unsafe_code)]
            scatter_matrix(simd, rows, |lane| unsafe {
                &mut (*matrices.add(lane)).rows
            });
        }
        let mut moved = moved_nodes[..count].iter().zip(&*locals).peekable();
        let stack = &mut stack[..];
        let mut joints = &self.joints[..];
        // A parent is most often the node before, whose matrix is quicker to keep than to load again.
        let mut depth = 0;
        let mut rows = load_rows(simd, &stack[0].rows);
        let mut unmoved = Unmoved::default();
        for step in &self.steps {
            let own_joints;
            (own_joints, joints) = joints.split_at(step.joint_count);
            if depth != step.depth - 1 {
                depth = step.depth - 1;
                rows = load_rows(simd, &stack[depth].rows);
            }
            let own = moved.next_if(|(node, _)| **node == step.node);
            let is_top = unmoved.pass(step, own.is_some());
            let local = match own {
                None if step.folds_into_offsets() => {
                    for joint in own_joints {
                        store_rows(
                            affine_product(simd, rows, &joint.offset_at_rest.rows),
                            &mut palette[joint.index].rows,
                        );
                    }
                    continue;
                }
                None => &step.rest_matrix,
                Some((_, local)) => local,
            };
            depth = step.depth;
            rows = if is_top {
                load_rows(simd, &local.rows)
            } else {
                affine_product(simd, rows, &local.rows)
            };
            store_rows(rows, &mut stack[depth].rows);
            for joint in own_joints {
                store_rows(
                    affine_product(simd, rows, &joint.offset.rows),
                    &mut palette[joint.index].rows,
                );
            }
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        poses: &[&Pose],
        workspace: &mut Workspace,
        palettes: &mut [Matrix3x4],
    ) {
        let Workspace { stack, idle, .. } = workspace;
        keep_spills_in_one_page();
        let input = PoseLanes::new(self.skeleton.rest_locals(), poses);
        let mut output = Output::new::<S>(palettes, idle, poses.len(), self.joints.len());
        for (row, identity) in Matrix3x4::IDENTITY.rows.iter().enumerate() {
            stack[0].set_row::<S>(row, splat_quad(simd, identity));
        }
        let mut joints = &self.joints[..];
        let mut unmoved = Unmoved::default();
        for step in &self.steps {
            let own_joints;
            (own_joints, joints) = joints.split_at(step.joint_count);
            let [.., parent, own] = &mut stack[..=step.depth] else {
                unreachable!("a step is below the identity");
            };
            let has_moved = input.moved(step.node) != [false; 3];
            let is_top = unmoved.pass(step, has_moved);
            let local = if has_moved {
                let [translation, rotation] = [
                    input.part(simd, step.node, TRANSLATION),
                    input.part(simd, step.node, ROTATION),
                ];
                if step.has_unit_scale && !input.moved(step.node)[SCALE] {
                    // The compiler leaves out the products with 1, which change no bit.
                    affine_rows(simd, translation, rotation, [splat(simd, 1.0); 4])
                } else {
                    affine_rows(
                        simd,
                        translation,
                        rotation,
                        input.part(simd, step.node, SCALE),
                    )
                }
            } else if step.folds_into_offsets() {
                for joint in own_joints {
                    output.write(simd, joint.index, parent, &joint.offset_at_rest);
                }
                continue;
            } else {
                splat_matrix(simd, &step.rest_matrix.rows)
            };
            if is_top {
                for (row, local) in local.into_iter().enumerate() {
                    own.set_row::<S>(row, local);
                }
            } else {
                for row in 0..3 {
                    own.set_row::<S>(row, row_times::<S>(parent.row(simd, row), &local));
                }
            }
            for joint in own_joints {
                output.write(simd, joint.index, own, &joint.offset);
            }
        }
    }
}

/// How many levels from the top of a walk are still the identity, as an armature's and a root's mostly are.
#[derive(Default)]
struct Unmoved(usize);

impl Unmoved {
    /// Gives whether the product with the step's parent can be left out. That would change only the signs of zeros.
    #[inline(always)]
    fn pass(&mut self, step: &Step, has_moved: bool) -> bool {
        let is_top = self.0 >= step.depth - 1;
        if is_top {
            self.0 = step.depth - usize::from(has_moved || !step.rests_in_model_space);
        }
        is_top && !DETERMINISTIC
    }
}

/// Registers are spilled to slots that are aligned to only 16 bytes. Where the stack happens to put one across two pages, a whole
/// frame takes 1.7 times as long. A local of this alignment puts the caller's slots at fixed places in a page.
#[inline(always)]
fn keep_spills_in_one_page() {
    #[repr(align(2048))]
    struct Anchor(MaybeUninit<u8>);

    std::hint::black_box(&mut Anchor(MaybeUninit::uninit()).0);
}

/// A palette for each lane.
struct Output<'a> {
    /// Each has room for `length` matrices. Those of idle lanes overlap, one matrix apart.
    palettes: [*mut Matrix3x4; MOST_LANES],
    length: usize,
    /// The next line to fetch of the memory after these palettes, where the next ones will go.
    ahead: *const u8,
    borrowed: PhantomData<&'a mut [Matrix3x4]>,
}

impl<'a> Output<'a> {
    #[inline(always)]
    fn new<S: Simd>(
        palettes: &'a mut [Matrix3x4],
        idle: &'a mut [Matrix3x4],
        count: usize,
        length: usize,
    ) -> Self {
        assert!(palettes.len() == count * length && idle.len() >= length + MOST_LANES);
        let ahead = palettes.as_ptr_range().end.cast();
        let first = palettes.as_mut_ptr();
        let idle = idle.as_mut_ptr();
        let mut palettes = [first; MOST_LANES];
        for (lane, palette) in palettes[..lanes::<S>()].iter_mut().enumerate() {
            *palette = if lane < count {
                first.wrapping_add(lane * length)
            } else {
                idle.wrapping_add(lane)
            };
        }
        Self {
            palettes,
            length,
            ahead,
            borrowed: PhantomData,
        }
    }

    /// Sets one joint of every palette to `model * offset`.
    #[inline(always)]
    fn write<S: Simd>(&mut self, simd: S, joint: usize, model: &WideMatrix, offset: &Matrix3x4) {
        assert!(joint < self.length);
        for _ in 0..lanes::<S>() * size_of::<Matrix3x4>() / 64 {
            prefetch(self.ahead);
            self.ahead = self.ahead.wrapping_add(64);
        }
        let offset = splat_matrix(simd, &offset.rows);
        let rows = [
            row_times::<S>(model.row(simd, 0), &offset),
            row_times::<S>(model.row(simd, 1), &offset),
            row_times::<S>(model.row(simd, 2), &offset),
        ];
        // SAFETY: the joint is below `length`, and no two lanes have it at one place. Each lane's
        // matrix is lent once.
        #[allow(unsafe_code)]
        scatter_matrix(simd, rows, |lane| unsafe {
            &mut (*self.palettes[lane].add(joint)).rows
        });
    }
}

impl Step {
    /// Whether, while the node rests, its joints' offsets stand in for it. That rounds differently,
    /// and whether it rests depends on the other characters in the register.
    #[inline(always)]
    fn folds_into_offsets(&self) -> bool {
        self.is_leaf && !DETERMINISTIC
    }
}

impl WideMatrix {
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> Wide<S> {
        load_run(simd, &self.0[row * lanes::<S>()..])
    }

    #[inline(always)]
    fn set_row<S: Simd>(&mut self, row: usize, wide: Wide<S>) {
        store_run::<S>(wide, &mut self.0[row * lanes::<S>()..]);
    }
}
