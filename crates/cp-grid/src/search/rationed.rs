//! Shortest paths when one kind of move may be made only so many times.

use crate::{Grid, Pos, Shape, Step};

// Distances are whole numbers held in `f32`, because plain x86-64 has a vector minimum for floats
// but none for 32-bit integers. A wall is NaN: it is neither less nor greater than anything, so
// no move starts or ends there, with no test.
const WALL: f32 = f32::NAN;
const UNREACHED: f32 = f32::INFINITY;
const MAX_CELLS: usize = 1 << f32::MANTISSA_DIGITS;

/// The fewest moves from a start to every open cell, with any number of `free` moves and a
/// ration of others. The ration begins at 0 and grows one at a time.
///
/// This answers what a [`bfs`](crate::bfs) over (cell, moves used) would, several times faster,
/// and in memory that does not depend on the ration. It gives no routes.
///
/// ```
/// use cp_grid::{Grid, KNIGHT, Pos, RationedMoves, SIDES, Shape};
///
/// let open = Grid::filled(Shape::square(4), true);
/// let mut moves = RationedMoves::new(&open, Pos::ORIGIN, SIDES, KNIGHT);
/// assert_eq!(moves.distance(Pos::new(3, 3)), Some(6));
/// moves.allow_one_more();
/// assert_eq!(moves.distance(Pos::new(3, 3)), Some(4));
/// ```
///
/// # Complexity
/// O(cells · moves) time for each size of the ration, and O(cells) memory.
#[derive(Clone, Debug)]
pub struct RationedMoves<const FREE: usize, const RATIONED: usize> {
    shape: Shape,
    /// Rows are `stride` apart, with walls between them, and `margin` walls before and after.
    stride: usize,
    margin: usize,
    free: [isize; FREE],
    rationed: [isize; RATIONED],
    distances: Vec<f32>,
    // Scratch space, kept so that it is paged in only once.
    after_rationed: Vec<f32>,
    queue: Vec<u32>,
    seeds: Vec<u32>,
    sorted: Vec<u32>,
    counts: Vec<u32>,
}

impl<const FREE: usize, const RATIONED: usize> RationedMoves<FREE, RATIONED> {
    /// Finds the distances from `start` by `free` moves alone. A move ends on an `open` cell and
    /// passes over anything.
    ///
    /// # Panics
    /// If `start` is not an open cell, or there are more than 2²⁴ cells.
    pub fn new(
        open: &Grid<bool>,
        start: Pos,
        free: [Step; FREE],
        rationed: [Step; RATIONED],
    ) -> Self {
        let shape = open.shape();
        assert!(open[start], "the start is not open");
        assert!(shape.area() <= MAX_CELLS, "the grid has more than 2^24 cells");
        let steps = || free.iter().chain(&rationed);
        let stride = shape.width + steps().map(|step| step.right.unsigned_abs()).max().unwrap_or(0);
        let offset = |step: Step| step.down * stride as isize + step.right;
        let margin = steps().map(|&step| offset(step).unsigned_abs()).max().unwrap_or(0);

        let mut distances = vec![WALL; shape.height * stride + 2 * margin];
        for (row, open) in distances[margin..].chunks_mut(stride).zip(open.rows()) {
            for (distance, &open) in row.iter_mut().zip(open) {
                *distance = if open { UNREACHED } else { WALL };
            }
        }
        let mut table = RationedMoves {
            shape,
            stride,
            margin,
            free: free.map(offset),
            rationed: rationed.map(offset),
            after_rationed: distances.clone(),
            queue: vec![0; distances.len() + 1],
            seeds: Vec::new(),
            sorted: Vec::new(),
            counts: Vec::new(),
            distances,
        };
        let start = table.index(start);
        table.distances[start] = 0.0;
        table.sorted.push(start as u32);
        table.spread();
        table
    }

    /// Adds one move to the ration. Returns whether that shortened any distance; once it does
    /// not, it never will.
    pub fn allow_one_more(&mut self) -> bool {
        if !one_move(&self.distances, &mut self.after_rationed, self.margin, self.rationed) {
            return false;
        }
        // One free move in vector code leaves the search only the cells that it changed.
        one_move(&self.after_rationed, &mut self.distances, self.margin, self.free);
        self.find_seeds();
        self.sort_seeds();
        self.spread();
        true
    }

    /// The fewest moves to `goal` within the ration, if it can be reached. O(1).
    ///
    /// # Panics
    /// If `goal` is outside the grid.
    pub fn distance(&self, goal: Pos) -> Option<u32> {
        let distance = self.distances[self.index(goal)];
        distance.is_finite().then_some(distance as u32)
    }

    fn index(&self, pos: Pos) -> usize {
        self.margin + self.shape.offset(pos) + pos.row * (self.stride - self.shape.width)
    }

    fn find_seeds(&mut self) {
        let mut count = 0;
        for (block, (new, old)) in
            self.distances.chunks(16).zip(self.after_rationed.chunks(16)).enumerate()
        {
            if new.iter().zip(old).fold(false, |any, (new, old)| any | (new < old)) {
                for (index, (new, old)) in new.iter().zip(old).enumerate() {
                    self.queue[count] = (block * 16 + index) as u32;
                    count += usize::from(new < old);
                }
            }
        }
        self.seeds.clear();
        self.seeds.extend_from_slice(&self.queue[..count]);
    }

    fn sort_seeds(&mut self) {
        let key = |cell: u32| self.distances[cell as usize] as usize;
        let top = self.seeds.iter().map(|&cell| key(cell)).max().unwrap_or(0);
        self.counts.clear();
        self.counts.resize(top + 2, 0);
        for &cell in &self.seeds {
            self.counts[key(cell) + 1] += 1;
        }
        let mut sum = 0;
        for count in &mut self.counts {
            sum += *count;
            *count = sum;
        }
        self.sorted.resize(self.seeds.len(), 0);
        for &cell in &self.seeds {
            self.sorted[self.counts[key(cell)] as usize] = cell;
            self.counts[key(cell)] += 1;
        }
        self.seeds.clear();
        self.seeds.extend(self.sorted.iter().map(|&cell| self.distances[cell as usize].to_bits()));
    }

    fn spread(&mut self) {
        if self.seeds.is_empty() && !self.sorted.is_empty() {
            self.seeds.push(0);
        }
        let (distances, queue, free) = (&mut self.distances[..], &mut self.queue[..], self.free);
        let mut seeds = self.sorted.iter().zip(&self.seeds).peekable();
        while let Some(&(_, &first)) = seeds.peek() {
            let mut level = f32::from_bits(first);
            let (mut head, mut tail) = (0, 0);
            loop {
                while let Some((&cell, _)) = seeds.next_if(|&(_, &bits)| bits == level.to_bits()) {
                    queue[tail] = cell;
                    tail += usize::from(distances[cell as usize] == level);
                }
                if head == tail {
                    break;
                }
                level += 1.0;
                let round = head..tail;
                head = tail;
                for index in round {
                    let cell = queue[index] as usize;
                    for offset in free {
                        let next = cell.wrapping_add_signed(offset);
                        let old = distances[next];
                        distances[next] = if level < old { level } else { old };
                        queue[tail] = next as u32;
                        tail += usize::from(level < old);
                    }
                }
            }
        }
    }
}

/// Writes the distances with at most one more of the moves in `offsets`, and returns whether
/// any is shorter.
fn one_move<const N: usize>(
    from: &[f32],
    to: &mut [f32],
    margin: usize,
    offsets: [isize; N],
) -> bool {
    let count = from.len() - 2 * margin;
    let sources = offsets.map(|offset| &from[margin.wrapping_add_signed(-offset)..][..count]);
    let (from, to) = (&from[margin..][..count], &mut to[margin..][..count]);
    let mut shortened = false;
    for cell in 0..count {
        let lesser = |new: f32, old: f32| if new < old { new } else { old };
        let nearest = sources.iter().fold(UNREACHED, |best, source| lesser(source[cell], best));
        to[cell] = lesser(nearest + 1.0, from[cell]);
        shortened |= nearest + 1.0 < from[cell];
    }
    shortened
}
