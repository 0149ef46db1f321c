use super::Skin;
use super::plan::{Plan, Workspace};
use crate::math::Matrix3x4;
use crate::pose::Pose;
use crate::simd::{InstructionSet, MOST_LANES};

/// Writes the palettes of many characters that share a skin, up to sixteen at a time.
///
/// It lends each character a pose in turn, so a character needs none of its own:
///
/// ```
/// # use sinew::{glam::Affine3A, *};
/// # let skeleton = Skeleton::new([Node::default()])?;
/// # let skin = Skin::new(&skeleton, [(0, Affine3A::IDENTITY)])?;
/// # let walk = Clip::new("walk", &skeleton, [])?;
/// let mut times = vec![0.0; 1000];
/// let mut palettes = vec![Matrix3x4::IDENTITY; times.len() * skin.joints().len()];
/// let mut batch = Batch::new(&skin);
///
/// // Each frame:
/// batch.run(&mut times, &mut palettes, |time, pose| {
///     *time += 1.0 / 60.0;
///     walk.sample(*time, pose);
/// });
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Batch {
    skin: Skin,
    plan: Plan,
    workers: Vec<Worker>,
}

/// The characters that a thread takes at once.
#[cfg(feature = "parallel")]
const SHARE: usize = 4 * MOST_LANES;

/// Memory that palettes are written to, from front to back.
pub(crate) trait PaletteSink: Send {
    /// Splits off the front.
    fn take(&mut self, matrices: usize) -> Self;

    /// Has `write` fill all of it, in place or by way of `spare`.
    fn fill(self, spare: &mut [Matrix3x4], write: impl FnOnce(&mut [Matrix3x4]));
}

impl PaletteSink for &mut [Matrix3x4] {
    fn take(&mut self, matrices: usize) -> Self {
        let front;
        (front, *self) = std::mem::take(self).split_at_mut(matrices);
        front
    }

    fn fill(self, _: &mut [Matrix3x4], write: impl FnOnce(&mut [Matrix3x4])) {
        write(self);
    }
}

/// One thread's buffers.
#[derive(Debug)]
struct Worker {
    poses: [Pose; MOST_LANES],
    workspace: Workspace,
    spare: Vec<Matrix3x4>,
}

impl Batch {
    /// Prepares to write palettes for `skin`.
    pub fn new(skin: &Skin) -> Self {
        let plan = Plan::new(skin);
        Self {
            workers: vec![Worker::new(skin, &plan)],
            skin: skin.clone(),
            plan,
        }
    }

    /// Calls `animate` for each character, and writes their palettes one after another.
    ///
    /// The pose that `animate` gets holds what another character left there, so it must overwrite
    /// all of it, as [`Clip::sample`](crate::Clip::sample) and [`Pose::reset`] do.
    ///
    /// # Panics
    /// If `palettes` does not hold one palette for each character.
    pub fn run<C>(
        &mut self,
        characters: &mut [C],
        palettes: &mut [Matrix3x4],
        mut animate: impl FnMut(&mut C, &mut Pose),
    ) {
        self.check_lengths(characters.len(), palettes.len());
        self.workers[0].run(
            &self.skin,
            &self.plan,
            characters,
            palettes,
            |group, poses, _| {
                group
                    .iter_mut()
                    .zip(poses)
                    .for_each(|(character, pose)| animate(character, pose))
            },
        );
    }

    /// As [`run`](Self::run), on the threads of the current rayon pool, with the same results.
    ///
    /// Sinew allocates only on the first call. Rayon's queue allocates now and then for work that
    /// comes from outside its pool; a loop inside `ThreadPool::install` avoids that.
    #[cfg(feature = "parallel")]
    pub fn run_parallel<C: Send>(
        &mut self,
        characters: &mut [C],
        palettes: &mut [Matrix3x4],
        animate: impl Fn(&mut C, &mut Pose) + Sync,
    ) {
        self.check_lengths(characters.len(), palettes.len());
        self.run_shared(characters, palettes, |group, poses, _| {
            group
                .iter_mut()
                .zip(poses)
                .for_each(|(character, pose)| animate(character, pose));
        });
    }

    /// Shares the characters among threads, if the `parallel` feature is on. `animate` gets a register of them, and a pose for each.
    /// In place of writing that, it may note one that the character has already.
    pub(crate) fn run_shared<'p, C: Send>(
        &mut self,
        characters: &mut [C],
        palettes: impl PaletteSink,
        animate: impl Fn(&mut [C], &mut [Pose], &mut [Option<&'p Pose>]) + Sync,
    ) {
        let Self {
            skin,
            plan,
            workers,
        } = self;
        #[cfg(feature = "parallel")]
        if characters.len() > SHARE
            && let threads @ 2.. =
                rayon::current_num_threads().min(characters.len().div_ceil(SHARE))
        {
            workers.resize_with(threads.max(workers.len()), || Worker::new(skin, plan));
            let mut palettes = palettes;
            let shares = characters
                .chunks_mut(SHARE)
                .map(|share| (palettes.take(share.len() * skin.nodes.len()), share));
            return crate::threads::share(
                &mut workers[..threads],
                shares,
                |worker, (palettes, characters)| {
                    worker.run(skin, plan, characters, palettes, &animate);
                },
            );
        }
        workers[0].run(skin, plan, characters, palettes, animate);
    }

    fn check_lengths(&self, characters: usize, matrices: usize) {
        assert_eq!(
            matrices,
            characters * self.skin.nodes.len(),
            "each character needs one palette"
        );
    }
}

impl Worker {
    fn new(skin: &Skin, plan: &Plan) -> Self {
        let rest = Pose::new(&skin.skeleton);
        Self {
            poses: std::array::from_fn(|_| rest.clone()),
            workspace: plan.workspace(),
            spare: vec![Matrix3x4::IDENTITY; MOST_LANES * skin.nodes.len()],
        }
    }

    fn run<'p, C>(
        &mut self,
        skin: &Skin,
        plan: &Plan,
        characters: &mut [C],
        mut palettes: impl PaletteSink,
        mut animate: impl FnMut(&mut [C], &mut [Pose], &mut [Option<&'p Pose>]),
    ) {
        let Self {
            poses,
            workspace,
            spare,
        } = self;
        let set = InstructionSet::active();
        let lanes = set.lanes();
        for group in characters.chunks_mut(lanes) {
            let mut kept = [None; MOST_LANES];
            animate(group, &mut poses[..group.len()], &mut kept[..group.len()]);
            let shown: [&Pose; MOST_LANES] =
                std::array::from_fn(|lane| kept[lane].unwrap_or(&poses[lane]));
            let poses = &shown[..group.len()];
            let length = skin.nodes.len();
            let palettes = palettes.take(poses.len() * length);
            if poses.len() > lanes / 4 + 1 {
                palettes.fill(spare, |palettes| plan.run(set, poses, workspace, palettes));
            } else {
                // So few are quicker one by one than with most lanes idle.
                palettes.fill(spare, |palettes| {
                    for (index, pose) in poses.iter().enumerate() {
                        plan.run_alone(
                            set,
                            pose,
                            workspace,
                            &mut palettes[index * length..][..length],
                        );
                    }
                });
            }
        }
    }
}
