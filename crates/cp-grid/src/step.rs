//! Arithmetic on steps, and walking by them.

use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

use crate::{Pos, Shape, Step};

impl Step {
    /// A quarter turn clockwise, as seen on the page.
    ///
    /// ```
    /// # use cp_grid::Step;
    /// assert_eq!(Step::UP.turned_right(), Step::RIGHT);
    /// ```
    #[must_use = "it returns the turned step"]
    pub const fn turned_right(self) -> Step {
        Step::new(self.right, -self.down)
    }

    /// A quarter turn counterclockwise.
    ///
    /// ```
    /// # use cp_grid::Step;
    /// assert_eq!(Step::UP.turned_left(), Step::LEFT);
    /// ```
    #[must_use = "it returns the turned step"]
    pub const fn turned_left(self) -> Step {
        Step::new(-self.right, self.down)
    }

    /// The step for one of `URDL` or `NESW`, in either case, or for one of `^>v<`.
    ///
    /// ```
    /// # use cp_grid::Step;
    /// assert_eq!(Step::from_letter('^'), Some(Step::UP));
    /// assert_eq!(Step::from_letter('W'), Some(Step::LEFT));
    /// assert_eq!(Step::from_letter('.'), None);
    /// ```
    pub const fn from_letter(letter: char) -> Option<Step> {
        match letter.to_ascii_uppercase() {
            'U' | 'N' | '^' => Some(Step::UP),
            'R' | 'E' | '>' => Some(Step::RIGHT),
            'D' | 'S' | 'V' => Some(Step::DOWN),
            'L' | 'W' | '<' => Some(Step::LEFT),
            _ => None,
        }
    }
}

/// ```
/// # use cp_grid::Step;
/// assert_eq!(-Step::UP, Step::DOWN);
/// ```
impl Neg for Step {
    type Output = Step;

    fn neg(self) -> Step {
        Step::new(-self.down, -self.right)
    }
}

/// ```
/// # use cp_grid::Step;
/// assert_eq!(Step::LEFT * 3, Step::new(0, -3));
/// ```
impl Mul<isize> for Step {
    type Output = Step;

    fn mul(self, times: isize) -> Step {
        Step::new(self.down * times, self.right * times)
    }
}

/// ```
/// # use cp_grid::Step;
/// assert_eq!(Step::UP + Step::RIGHT, Step::new(-1, 1));
/// ```
impl Add for Step {
    type Output = Step;

    fn add(self, other: Step) -> Step {
        Step::new(self.down + other.down, self.right + other.right)
    }
}

/// ```
/// # use cp_grid::Step;
/// assert_eq!(Step::UP - Step::RIGHT, Step::new(-1, -1));
/// ```
impl Sub for Step {
    type Output = Step;

    fn sub(self, other: Step) -> Step {
        Step::new(self.down - other.down, self.right - other.right)
    }
}

/// ```
/// # use cp_grid::Step;
/// assert_eq!("UURD".chars().filter_map(Step::from_letter).sum::<Step>(), Step::new(-1, 1));
/// ```
impl Sum for Step {
    fn sum<I: Iterator<Item = Step>>(steps: I) -> Step {
        steps.fold(Step::new(0, 0), Add::add)
    }
}

/// A step over the top or the left edge wraps around to a huge number, which is outside any grid.
///
/// ```
/// # use cp_grid::{Grid, Pos, Shape, Step};
/// let grid = Grid::filled(Shape::square(2), '.');
/// assert_eq!(grid.get(Pos::ORIGIN + Step::DOWN), Some(&'.'));
/// assert_eq!(grid.get(Pos::ORIGIN + Step::UP), None);
/// assert_eq!(Pos::ORIGIN + Step::UP + Step::DOWN, Pos::ORIGIN);
/// ```
impl Add<Step> for Pos {
    type Output = Pos;

    #[inline]
    fn add(self, step: Step) -> Pos {
        Pos::new(self.row.wrapping_add_signed(step.down), self.col.wrapping_add_signed(step.right))
    }
}

impl Pos {
    /// The fewest steps to `other`, by sides, on an empty board.
    ///
    /// ```
    /// # use cp_grid::Pos;
    /// assert_eq!(Pos::new(1, 5).manhattan(Pos::new(3, 2)), 5);
    /// ```
    pub const fn manhattan(self, other: Pos) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

impl Shape {
    /// Where `step` leads from `pos` if each edge is joined to the opposite one. The step may be
    /// of any length.
    ///
    /// ```
    /// # use cp_grid::{Pos, Shape, Step};
    /// assert_eq!(Shape::square(5).wrapping_step(Pos::ORIGIN, Step::UP * 12), Pos::new(3, 0));
    /// ```
    ///
    /// # Panics
    /// If `pos` is outside.
    #[inline]
    #[track_caller]
    pub fn wrapping_step(self, pos: Pos, step: Step) -> Pos {
        self.offset(pos);
        let around =
            |at: usize, by: isize, side: usize| (at + by.rem_euclid(side as isize) as usize) % side;
        Pos::new(around(pos.row, step.down, self.height), around(pos.col, step.right, self.width))
    }
}
