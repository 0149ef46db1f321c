//! What handles name. Looking one up never waits, so a misuse is an error and no deadlock.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{
    Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult,
};

use crate::status::{Failure, Result, SinewStatus};

/// An index and a generation. No generation is 0, so a zeroed handle names nothing.
pub(crate) type Handle = (u32, u32);

pub(crate) struct Table<T> {
    /// What messages call an item.
    kind: &'static str,
    slots: boxcar::Vec<Slot<T>>,
    empty: Mutex<Vec<u32>>,
}

/// Apart from its neighbours in the cache, which other threads may be locking.
#[repr(align(64))]
struct Slot<T> {
    /// Outside the lock, so that a stale handle does not make the slot's new owner busy.
    generation: AtomicU32,
    item: RwLock<Option<T>>,
}

/// A lock on a slot that has an item.
pub(crate) struct Held<Guard>(Guard);

impl<T> Table<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self {
            kind,
            slots: boxcar::Vec::new(),
            empty: Mutex::new(Vec::new()),
        }
    }

    pub fn insert(&self, item: T) -> Handle {
        let reused = self
            .empty
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        let index = reused.unwrap_or_else(|| {
            self.slots.push(Slot {
                generation: AtomicU32::new(1),
                item: RwLock::new(None),
            }) as u32
        });
        let slot = &self.slots[index as usize];
        slot.item.clear_poison();
        *slot.item.write().unwrap_or_else(PoisonError::into_inner) = Some(item);
        (index, slot.generation.load(Ordering::Relaxed))
    }

    /// A zeroed handle is let pass, as `free` lets a null.
    pub fn remove(&self, handle: Handle) -> Result {
        if handle == (0, 0) {
            return Ok(());
        }
        let Held(mut item) = self.hold(handle, |lock| match lock.try_write() {
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            other => other,
        })?;
        let generation = handle.1.wrapping_add(1);
        self.slots[handle.0 as usize]
            .generation
            .store(generation, Ordering::Relaxed);
        *item = None;
        drop(item);
        // A slot that has used up its generations stays empty.
        if generation != 0 {
            self.empty
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(handle.0);
        }
        Ok(())
    }

    #[inline]
    pub fn read(&self, handle: Handle) -> Result<Held<RwLockReadGuard<'_, Option<T>>>> {
        self.hold(handle, RwLock::try_read)
    }

    #[inline]
    pub fn write(&self, handle: Handle) -> Result<Held<RwLockWriteGuard<'_, Option<T>>>> {
        self.hold(handle, RwLock::try_write)
    }

    #[inline(always)]
    fn hold<'a, Guard: Deref<Target = Option<T>>>(
        &'a self,
        (index, generation): Handle,
        lock: impl FnOnce(&'a RwLock<Option<T>>) -> TryLockResult<Guard>,
    ) -> Result<Held<Guard>> {
        let is_current = |slot: &&Slot<T>| slot.generation.load(Ordering::Relaxed) == generation;
        let slot = self
            .slots
            .get(index as usize)
            .filter(is_current)
            .ok_or_else(|| self.stale())?;
        match lock(&slot.item) {
            Ok(item) if item.is_some() && is_current(&slot) => Ok(Held(item)),
            Ok(_) => Err(self.stale()),
            Err(TryLockError::WouldBlock) => {
                Err(self.failure(SinewStatus::SinewErrorBusy, "is in use by another call"))
            }
            Err(TryLockError::Poisoned(_)) => Err(self.failure(
                SinewStatus::SinewErrorInternal,
                "met a bug in Sinew earlier; free it",
            )),
        }
    }

    fn stale(&self) -> Failure {
        self.failure(
            SinewStatus::SinewErrorHandle,
            "has been freed, or was never made",
        )
    }

    #[cold]
    fn failure(&self, status: SinewStatus, state: &str) -> Failure {
        Failure::new(status, format_args!("the {} {state}", self.kind))
    }
}

impl<T, Guard: Deref<Target = Option<T>>> Deref for Held<Guard> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().expect("a held slot has an item")
    }
}

impl<T, Guard: DerefMut<Target = Option<T>>> DerefMut for Held<Guard> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("a held slot has an item")
    }
}
