//! How large an input the programs can keep up with.
//!
//! A slow run lowers the ceiling, and quick ones raise it again, so one hiccup of the machine does
//! not end the search. Each slow run doubles how many quick ones that takes, so a brute force that
//! really is slow at n = 20 wastes ever less of the time.

use cp_shape::Reach;

use super::plan::{ANY_MAGNITUDE, MOST_SIZE, MOST_TESTS, SURELY_SMALL};

const FIRST_WAIT: u32 = 8;
const LONGEST_WAIT: u32 = 1024;
/// No input of a trial is that large, so nothing is held back.
const ANY_SIZE: usize = 4 * MOST_SIZE;

#[derive(Clone, Copy)]
pub struct Ceiling {
    most: Reach,
    size_with_large_values: usize,
    /// How many quick runs it takes to rise, and how many there have been.
    wait: u32,
    waited: u32,
}

impl Ceiling {
    pub const NONE: Ceiling = Ceiling {
        most: Reach { size: ANY_SIZE, magnitude: ANY_MAGNITUDE, tests: MOST_TESTS },
        size_with_large_values: ANY_SIZE,
        wait: FIRST_WAIT,
        waited: 0,
    };

    /// What is too large starts again from 0, so that the trials do not all crowd at the ceiling.
    pub fn applied_to(self, Reach { size, magnitude, tests }: Reach) -> Reach {
        let magnitude = magnitude.min(self.most.magnitude);
        let own_limit = if magnitude > 0 { self.size_with_large_values } else { ANY_SIZE };
        let size = size % (self.most.size.min(own_limit) + 1);
        Reach { size, magnitude, tests: tests.min(self.most.tests) }
    }

    pub fn allows(self, reach: Reach) -> bool {
        self.applied_to(reach) == reach
    }

    pub fn holds_nothing_back(self) -> bool {
        self.allows(Ceiling::NONE.most)
    }

    /// A program was slow on an input of that reach. The cause may be its many tests, its large
    /// values, or its size.
    pub fn lower(&mut self, Reach { size, magnitude, tests }: Reach) {
        let (smaller, most) = ((size * 3 / 4).max(1), &mut self.most);
        match magnitude {
            _ if tests > 0 && magnitude == 0 => most.tests = most.tests.min(tests / 4),
            0 => most.size = most.size.min(smaller),
            _ if size > SURELY_SMALL => {
                self.size_with_large_values = self.size_with_large_values.min(smaller)
            }
            _ => most.magnitude = most.magnitude.min(magnitude * 2 / 3),
        }
        (self.wait, self.waited) = (LONGEST_WAIT.min(2 * self.wait), 0);
    }

    pub fn note_quick_run(&mut self) {
        self.waited = (self.waited + 1) % self.wait;
        if self.waited == 0 {
            let Reach { size, magnitude, tests } = self.most;
            let raised = |size: usize| ANY_SIZE.min(size + size / 3 + 1);
            self.size_with_large_values = raised(self.size_with_large_values);
            self.most = Reach {
                size: raised(size),
                magnitude: ANY_MAGNITUDE.min(magnitude + magnitude / 3 + 1),
                tests: MOST_TESTS.min(2 * tests + 1),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reach(size: usize, magnitude: u32) -> Reach {
        Reach { size, magnitude, tests: 0 }
    }

    #[test]
    fn slowness_with_large_values_leaves_the_sizes_alone() {
        let mut ceiling = Ceiling::NONE;
        ceiling.lower(reach(3, 30));
        assert!(
            ceiling.allows(reach(500, 0))
                && ceiling.allows(reach(3, 20))
                && !ceiling.allows(reach(3, 21))
        );
        ceiling.lower(reach(20, 0));
        assert!(ceiling.allows(reach(15, 0)) && !ceiling.allows(reach(16, 0)));
    }

    #[test]
    fn one_slow_run_does_not_lower_it_for_good() {
        let mut ceiling = Ceiling::NONE;
        ceiling.lower(reach(2, 0));
        assert!(!ceiling.allows(reach(2, 0)));
        (0..500).for_each(|_| ceiling.note_quick_run());
        assert!(ceiling.holds_nothing_back());
    }
}
