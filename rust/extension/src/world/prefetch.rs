//! Has the processor fetch the next character's memory while this one has its turn.
//!
//! A crowd outgrows the cache, and waiting for memory then takes longer than the work. Turns come in the same order in
//! each frame, so the last frame tells what is next. A stale address is harmless, as nothing reads it.

use std::ptr;

use branches::prefetch_read_data;

const CACHE_LINE: usize = 64;

/// A stretch of memory.
#[derive(Clone, Copy, Default)]
pub struct Span {
    start: usize,
    size: usize,
}

impl Span {
    pub fn of<T: ?Sized>(value: &T) -> Self {
        Self { start: ptr::from_ref(value).addr(), size: size_of_val(value) }
    }

    pub fn prefetch(self) {
        for line in self.start / CACHE_LINE..(self.start + self.size).div_ceil(CACHE_LINE) {
            prefetch_read_data::<u8, 0>(ptr::without_provenance(line * CACHE_LINE));
        }
    }
}

/// For one pass over a crowd, in which each turn reads `N` spans.
pub struct Prefetcher<const N: usize> {
    turns: Vec<[Span; N]>,
    taken: usize,
}

impl<const N: usize> Default for Prefetcher<N> {
    fn default() -> Self {
        Self { turns: Vec::new(), taken: 0 }
    }
}

impl<const N: usize> Prefetcher<N> {
    pub fn begin_pass(&mut self) {
        self.turns.truncate(std::mem::take(&mut self.taken));
    }

    /// `spans` are what the turn that begins will read.
    pub fn begin_turn(&mut self, spans: [Span; N]) {
        self.turns.get(self.taken + 1).into_iter().flatten().for_each(|span| span.prefetch());
        match self.turns.get_mut(self.taken) {
            Some(turn) => *turn = spans,
            None => self.turns.push(spans),
        }
        self.taken += 1;
    }
}
