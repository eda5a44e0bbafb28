//! Peeling a grid from the bottom up, in the way that is quickest for the size of each round.

/// Sweeping the whole grid pays while a round frees one cell in this many.
const DENSE: usize = 64;
/// The cells that a sweep copies at a time. A second whole grid would cost page faults.
const WINDOW: usize = 4096;
/// Short enough to be counted in a byte, which vectorises best.
const RUN: usize = 128;
/// Once this many queue entries are spent, their memory is used again.
const QUEUE_REUSE: usize = 2048;

#[derive(Clone, Debug)]
pub(super) struct Peeling<const N: usize> {
    /// Bit `i` says that move `i` leads here from a lower cell which is still there. The cells are
    /// in reading order, between two runs of `margin` zeros, so no move needs a test for the edge.
    pub waiting: Vec<u8>,
    pub margin: usize,
    pub offsets: [isize; N],
}

impl<const N: usize> Peeling<N> {
    /// The number of rounds. Each removes the cells that wait for nothing.
    pub fn rounds(mut self) -> usize {
        let area = self.waiting.len() - 2 * self.margin;
        let (mut rounds, mut left) = (0, area);
        while left > 0 {
            let still_waiting = count_waiting(&self.waiting);
            rounds += 1;
            if (left - still_waiting) * DENSE <= area {
                let (queue, count) = self.sweep_and_list(still_waiting);
                return rounds + self.rounds_cell_by_cell(queue, count);
            }
            self.sweep(|_, _, _| {});
            left = still_waiting;
        }
        rounds
    }

    /// The round in which each cell goes, counted from 1.
    pub fn round_of_each_cell(self) -> Vec<u32> {
        let Peeling { mut waiting, margin, offsets } = self;
        let mut rounds = vec![1; waiting.len() - 2 * margin];
        let mut free = Vec::from_iter(
            (0..rounds.len() as u32).filter(|&cell| waiting[margin + cell as usize] == 0),
        );
        while let Some(cell) = free.pop().map(|cell| cell as usize) {
            for (bit, &offset) in offsets.iter().enumerate() {
                let higher = cell.wrapping_add_signed(offset);
                let waiting = &mut waiting[higher.wrapping_add(margin)];
                if *waiting & 1 << bit != 0 {
                    *waiting ^= 1 << bit;
                    rounds[higher] = rounds[higher].max(rounds[cell] + 1);
                    free.extend((*waiting == 0).then_some(higher as u32));
                }
            }
        }
        rounds
    }

    /// One round for every cell at once, which is vector code. `changed` is shown each window: its
    /// first cell's number, and its cells before and after.
    fn sweep(&mut self, mut changed: impl FnMut(usize, &[u8], &[u8])) {
        let (margin, area) = (self.margin, self.waiting.len() - 2 * self.margin);
        let mut window = self.waiting[..2 * margin].to_vec();
        for start in (0..area).step_by(WINDOW) {
            let length = WINDOW.min(area - start);
            window.drain(..window.len() - 2 * margin);
            window.extend_from_slice(&self.waiting[start + 2 * margin..][..length]);
            let cells = &mut self.waiting[start + margin..][..length];
            let shifted = |offset: isize| &window[margin.wrapping_add_signed(-offset)..][..length];
            for (bit, &offset) in self.offsets.iter().enumerate() {
                stop_waiting(cells, shifted(offset), 1 << bit);
            }
            changed(start, shifted(0), cells);
        }
    }

    /// Returns a queue with room for all that `still_wait`, and how many freed cells it begins with.
    fn sweep_and_list(&mut self, still_wait: usize) -> (Vec<u32>, usize) {
        let (mut queue, mut count) = (vec![0; still_wait + N + 1], 0);
        self.sweep(|start, old, new| {
            for (run, (old, new)) in old.chunks(RUN).zip(new.chunks(RUN)).enumerate() {
                if count_waiting(old) != count_waiting(new) {
                    for (lane, (&old, &new)) in old.iter().zip(new).enumerate() {
                        queue[count] = (start + run * RUN + lane) as u32;
                        count += usize::from((old != 0) & (new == 0));
                    }
                }
            }
        });
        (queue, count)
    }

    /// The rounds that are left, when the first is `queue[..tail]`.
    #[inline(never)] // Its loops need every register.
    fn rounds_cell_by_cell(self, mut queue: Vec<u32>, mut tail: usize) -> usize {
        let Peeling { mut waiting, margin, offsets } = self;
        let (mut rounds, mut head) = (0, 0);
        while head < tail {
            // A round of one cell is in a corridor, where branches let the processor run ahead.
            while tail - head == 1 {
                let cell = queue[head] as usize;
                let around = &mut waiting[cell..][..=2 * margin];
                (rounds, head, tail) = (rounds + 1, 0, 0);
                for (bit, &offset) in offsets.iter().enumerate() {
                    let waiting = &mut around[margin.wrapping_add_signed(offset)];
                    if *waiting & 1 << bit != 0 {
                        *waiting ^= 1 << bit;
                        if *waiting == 0 {
                            queue[tail] = cell.wrapping_add_signed(offset) as u32;
                            tail += 1;
                        }
                    }
                }
            }
            if head >= QUEUE_REUSE {
                queue.copy_within(head..tail, 0);
                (head, tail) = (0, tail - head);
            }
            // In a wider one they could not be predicted, so a neighbour is always written to the
            // queue, and only sometimes counted.
            let round = head..tail;
            (rounds, head) = (rounds + usize::from(head < tail), tail);
            for index in round {
                let cell = queue[index] as usize;
                // Cutting these out first leaves one bounds check for each, not one for each move.
                let (around, free) = (&mut waiting[cell..][..=2 * margin], &mut queue[tail..][..N]);
                let mut is_free = [false; N];
                for (bit, &offset) in offsets.iter().enumerate() {
                    let waiting = &mut around[margin.wrapping_add_signed(offset)];
                    is_free[bit] = *waiting == 1 << bit;
                    *waiting &= !(1 << bit);
                }
                // Apart from the loop above, whose loads would wait for these stores' addresses.
                let mut freed = 0;
                for (&offset, is_free) in offsets.iter().zip(is_free) {
                    free[freed] = cell.wrapping_add_signed(offset) as u32;
                    freed += usize::from(is_free);
                }
                tail += freed;
            }
        }
        rounds
    }
}

/// Clears `flag` wherever the cell waited for is free.
#[inline(never)] // Inlined, it would lose the promise that the slices do not overlap.
fn stop_waiting(cells: &mut [u8], waited_for: &[u8], flag: u8) {
    for (cell, &lower) in cells.iter_mut().zip(waited_for) {
        *cell &= if lower == 0 { !flag } else { !0 };
    }
}

fn count_waiting(cells: &[u8]) -> usize {
    let in_run = |run: &[u8]| run.iter().map(|&cell| u8::from(cell != 0)).sum::<u8>();
    cells.chunks(RUN).map(|run| usize::from(in_run(run))).sum()
}
