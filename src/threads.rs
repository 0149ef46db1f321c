//! Sharing work among the threads of the current rayon pool.

use std::sync::Mutex;

use rayon::prelude::*;

/// Each worker takes the next of `shares` until there is none, so that a thread that starts late or runs slowly takes fewer.
pub(crate) fn share<W: Send, T>(
    workers: &mut [W],
    shares: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut W, T) + Sync,
) {
    let shares = Mutex::new(shares);
    let next = || shares.lock().ok()?.next();
    workers.par_iter_mut().for_each(|worker| {
        while let Some(share) = next() {
            work(worker, share);
        }
    });
}
