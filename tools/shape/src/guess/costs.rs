//! What speaks against a way to read the input. The draft and the names with the least total win.
//!
//! The unit is that of `lines`, where one more line of a layout costs about 10.

pub type Cost = usize;

// Giving the statement's names to the fields of a draft.

/// A name with a bound gets no field.
pub const LOST_BOUND: Cost = 30;
/// Without the count of tests, every other name could slip one field along.
pub const LOST_COUNT_OF_TESTS: Cost = 2 * LOST_BOUND;
/// Prose has many names that are no values, such as the `k` of "the k-th line".
pub const LOST_NAME: Cost = 2;
pub const NAMELESS_FIELD: Cost = 25;
/// A sample breaks the bound of the field's name. With `3 ≤ Q` and a sample whose Q is 2, leaving
/// both unmatched would cost `LOST_BOUND + NAMELESS_FIELD`. This is less, so the user hears of it.
pub const CONTRADICTION: Cost = 48;
/// A sample breaks a relation such as `l ≤ r`. It counts twice at most for one field.
pub const BROKEN_RELATION: Cost = 20;
/// The names are taken in the order of their bounds, and not in that of the input section.
pub const ORDER_OF_BOUNDS: Cost = 5;
/// One name goes to two fields side by side, as `A_{i,1} A_{i,2}` do.
pub const SHARED_NAME: Cost = 12;
/// "N lines" gets a field that counts nothing, or nothing by itself, as in `2^n - 1`.
pub const IDLE_COUNT: Cost = 20;
/// "N lines" gets a field that counts only the values in a line.
pub const COUNT_OF_COLUMNS: Cost = 15;
/// "N integers" gets a field that counts only lines of several columns.
pub const COUNT_OF_ROWS: Cost = 15;
/// `A_1 … A_M` is not counted by the field of `M`.
pub const OTHER_COUNT: Cost = 15;
pub const INDEX_AS_A_NAME: Cost = 22;
pub const DESCRIBED_VALUE: Cost = 3;
/// A value that has no name is more often an array's than a single one.
pub const DESCRIBED_SINGLE_VALUE: Cost = 8;
/// `a_i` gets a single number, or `n` gets the numbers of a line.
pub const ONE_FOR_MANY: Cost = 30;
/// `a_i` gets the first value of a block of lines.
pub const ITEM_THAT_STARTS_A_BLOCK: Cost = 4;
pub const NEGATIVE_WORD: Cost = 40;
pub const WORD_OF_DIGITS: Cost = 3;
pub const BOUND_ON_LETTERS: Cost = 80;
pub const NUMBER_WITH_NO_BOUND: Cost = 14;
pub const WORD_THAT_IS_NOT_CALLED_ONE: Cost = 4;

// A draft as a whole.

/// The statement lists kinds of query, and the draft has none.
pub const NO_QUERIES: Cost = 45;
/// The statement speaks of several tests, and the draft has none.
pub const NO_TESTS: Cost = 60;
/// The statement says that no count ends the input, and the draft has no such end.
pub const NO_OPEN_END: Cost = 130;
/// The only sample starts with a lone number, and the draft has no tests.
pub const LONE_NUMBER_THAT_COUNTS_NO_TESTS: Cost = 25;
/// A field is a number here and a word there.
pub const MIXED_FIELD: Cost = 40;
/// Tests go on to a line such as `0 0`.
pub const CLOSING_LINE: Cost = 25;
/// Tests go on to the end of the file. Nearly any sample can be read so, which makes it dear.
pub const END_OF_THE_FILE: Cost = 100;
