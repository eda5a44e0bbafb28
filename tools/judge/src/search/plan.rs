//! The policy of a search over a shape: which input comes next.
//!
//! Nothing here runs a program or looks at a clock. Trial k depends on the seed and on k alone, so
//! with quick programs a search tries the same inputs on every machine.

use cp_shape::Reach;
use fastrand::Rng;

/// The first trials go through the smallest sizes in order.
const SMALLEST: u64 = 48;
/// Where a rule is unknown, so many edits of the samples come before those.
const NEAR_THE_SAMPLES: u64 = SMALLEST;
/// The first trials keep every assumption.
const CAUTIOUS: u64 = 120;
/// After the smallest, sizes double with every so many trials: slowly enough for a slow brute force
/// to show before it hangs.
const TRIALS_TO_DOUBLE: u64 = 12;
/// Well past 64 and 256, where bit masks and arrays of a fixed size break.
pub const MOST_SIZE: usize = 700;
/// By then, sizes have got that far. From here on, every so many trials is one of the largest inputs.
const RAMP_END: u64 = 150;
const TRIALS_BETWEEN_THE_LARGEST: u64 = 12;
/// Up to this size, an input is within the bounds of nearly any problem.
pub const SURELY_SMALL: usize = 6;
pub const ANY_MAGNITUDE: u32 = 127;
pub const MOST_TESTS: usize = 1000;

/// What the inputs of one of a search's shapes are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Anything,
    LargeSizes,
    LargeValues,
}

/// What a problem offers to a search.
pub struct Plan {
    pub seed: u64,
    /// One for each shape. The first keeps every assumption, and gets half of the trials.
    pub aims: Vec<Aim>,
    pub has_tests: bool,
    /// Whether a rule is unknown. An edit of a sample is then far likelier to be legal than a draw.
    pub starts_near_the_samples: bool,
    /// How many largest inputs there are to compare on.
    pub largest: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Draw,
    /// A few edits of a sample. Edits also bring in the constants of the source.
    VaryASample,
    /// The largest input with that index.
    Largest(usize),
    /// A few edits of what the brute force accepted in this trial, or in the last one before it.
    VaryAccepted(u64),
}

#[derive(Debug, PartialEq)]
pub struct Trial {
    /// An index into the shapes.
    pub stage: usize,
    pub method: Method,
    pub reach: Reach,
    pub seed: u64,
}

impl Plan {
    pub fn trial(&self, number: u64) -> Trial {
        let trial = self.usual_trial(number);
        match self.is_near_a_sample(number) {
            true => Trial { method: Method::VaryASample, ..trial },
            false if self.is_near_a_sample(0) => self.usual_trial(number - NEAR_THE_SAMPLES),
            false => trial,
        }
    }

    pub fn is_near_a_sample(&self, number: u64) -> bool {
        self.starts_near_the_samples && number < NEAR_THE_SAMPLES
    }

    fn usual_trial(&self, number: u64) -> Trial {
        let mut rng = Rng::with_seed(self.seed.rotate_left(32) ^ number).fork();
        let plain = |size| Reach { size, magnitude: 0, tests: 0 };
        let first = Trial { stage: 0, method: Method::Draw, reach: plain(0), seed: rng.u64(..) };
        if number < SMALLEST {
            return Trial { reach: plain(number as usize / 6), ..first };
        }
        if number < RAMP_END && number.is_multiple_of(4) {
            return Trial { reach: plain(frontier(number)), ..first };
        }
        let turn =
            number.checked_sub(RAMP_END).filter(|it| it.is_multiple_of(TRIALS_BETWEEN_THE_LARGEST));
        let index = turn.map(|turn| (turn / TRIALS_BETWEEN_THE_LARGEST) as usize);
        if let Some(index) = index.filter(|&index| index < self.largest) {
            return Trial { method: Method::Largest(index), ..first };
        }

        let doubts = self.aims.len() as u64 - 1;
        let is_doubtful = number >= CAUTIOUS && doubts > 0 && rng.bool();
        let stage = if is_doubtful { rng.u64(1..=doubts) as usize } else { 0 };
        let mut reach = self.reach(self.aims[stage], number, &mut rng);
        let method = match rng.u8(..10) {
            0..=3 if self.has_tests => {
                reach.size = rng.u8(3..=9).into();
                reach.tests = MOST_TESTS.min(6 * number as usize) >> rng.u8(..2);
                Method::Draw
            }
            0..=4 => Method::Draw,
            5 | 6 => Method::VaryASample,
            // The latest trials are still running on other cores, and would have to be waited for.
            _ => Method::VaryAccepted(rng.u64(..=number - SMALLEST / 2)),
        };
        Trial { stage, method, reach, ..first }
    }

    /// Most inputs stay small, where mistakes are easiest to read and a brute force is quickest.
    fn reach(&self, aim: Aim, number: u64, rng: &mut Rng) -> Reach {
        let size = match (aim, rng.u8(..10)) {
            (Aim::LargeSizes, _) | (_, 8..) => {
                (frontier(number) >> rng.u8(..6)).max(8) + usize::from(rng.u8(..8))
            }
            (_, ..5) => rng.u8(1..=5).into(),
            _ => rng.u8(4..=12).into(),
        };
        let magnitude = match (aim, rng.u8(..8)) {
            (_, 0) => ANY_MAGNITUDE,
            (Aim::LargeValues, _) | (_, 1) => rng.u32(4..=34),
            _ => 0,
        };
        Reach { size, magnitude, tests: 0 }
    }
}

/// The largest size so far: 8 after the smallest inputs, 16 twelve trials later, then 32, and so on.
fn frontier(number: u64) -> usize {
    let steps = number.min(RAMP_END) - SMALLEST;
    let (doublings, part) = (steps / TRIALS_TO_DOUBLE, steps % TRIALS_TO_DOUBLE);
    MOST_SIZE.min(((8 + 8 * part / TRIALS_TO_DOUBLE) << doublings) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(seed: u64) -> Plan {
        let aims = vec![Aim::Anything, Aim::Anything, Aim::LargeSizes];
        Plan { seed, aims, has_tests: true, starts_near_the_samples: false, largest: 3 }
    }

    #[test]
    fn a_search_starts_small_and_cautious_and_then_goes_far() {
        let trials = Vec::from_iter((0..4000).map(|number| plan(7).trial(number)));
        assert!(trials[..6].iter().all(|it| it.reach == Reach { size: 0, magnitude: 0, tests: 0 }));
        assert!(trials[..70].iter().all(|it| it.stage == 0 && it.reach.size < 40));
        assert!(
            trials[..150].iter().filter(|it| it.stage == 0 && it.reach.size > 500).count() >= 8
        );
        for stage in 0..3 {
            assert!(trials.iter().any(|it| it.stage == stage && it.reach.size > 256));
        }
        assert_eq!(trials.iter().filter(|it| matches!(it.method, Method::Largest(_))).count(), 3);
        assert_eq!(trials[1234], plan(7).trial(1234));
        assert_ne!(trials[1234], plan(8).trial(1234));
    }
}
