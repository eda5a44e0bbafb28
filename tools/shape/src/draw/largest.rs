//! Which of the largest inputs a shape has: those that a problem setter would write by hand.

use crate::expr::{Expr, Slot};
use crate::syntax::{Array, Kind, Part};
use crate::{Place, Shape};

/// No kind of input comes in more variants than this.
const MOST_VARIANTS: usize = 4;
/// With two inputs for each bit, that is enough to tell 16 single numbers apart.
const MOST_BITS: u32 = 4;

/// One of the largest inputs.
#[derive(Clone, Debug)]
pub struct Extreme {
    /// What follows `largest/` in the name of its case.
    pub name: String,
    pub(super) values: Values,
    pub(super) recipe: Recipe,
}

/// Where in their ranges the values lie. Sizes are always at their largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    Random,
    Upper,
    Lower,
    /// Arrays go from their lower bound to their upper one.
    Rising,
    Falling,
    /// The deepest tree, or positions that point at each other in one long chain.
    Path,
    /// Positions that point at each other in one ring.
    Cycle,
    /// The widest tree.
    Star,
}

/// How the room under a `sum` is shared out among the tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tests {
    /// As many tests of the largest size as fit, which is the most work.
    #[default]
    Large,
    One,
    ManySmall,
}

#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub tests: Tests,
    /// The sizes that limit each other.
    pub rivals: Vec<Slot>,
    /// The one of them that gets all the room. With none, they share it evenly.
    pub winner: Option<Slot>,
    /// The only option that is taken of each choice.
    pub option: Option<usize>,
    /// The numbers that are at their lower bound, and those that are otherwise at their upper one.
    pub low: Vec<Place>,
    pub high: Vec<Place>,
}

impl Extreme {
    /// The same with these numbers at their upper bounds.
    pub(crate) fn with_high(&self, places: impl Iterator<Item = Place>) -> Extreme {
        let mut extreme = self.clone();
        for place in places {
            extreme.recipe.low.retain(|low| *low != place);
            extreme.recipe.high.push(place);
        }
        extreme
    }
}

impl Shape {
    /// The largest inputs that make sense for this shape. None while a bound is open.
    pub fn extremes(&self) -> Vec<Extreme> {
        if self.is_empty() || self.first_open_bound().is_some() {
            return Vec::new();
        }
        let usual =
            Recipe { rivals: self.rivals(), high: self.limits_of_items(), ..Recipe::default() };
        let has = |is_wanted: fn(&Kind) -> bool| self.whole.find(&is_wanted).is_some();
        let has_arrays =
            has(|it| matches!(it, Kind::Array(_) | Kind::Permutation(_) | Kind::Word(_)));
        let has_graphs = has(|it| matches!(it, Kind::Graph(_)));
        let has_pointers = has(|it| matches!(it, Kind::Array(array) if points_into_itself(array)));
        let has_cycles = has_pointers || has(|it| matches!(it, Kind::Permutation(_)));
        let kinds = [
            ("random", Values::Random, true),
            ("upper", Values::Upper, true),
            ("lower", Values::Lower, true),
            ("rising", Values::Rising, has_arrays),
            ("falling", Values::Falling, has_arrays),
            ("path", Values::Path, has_graphs || has_pointers),
            ("cycle", Values::Cycle, has_cycles),
            ("star", Values::Star, has_graphs),
        ];
        let plain = kinds.into_iter().filter(|kind| kind.2).map(|(name, values, _)| Extreme {
            name: name.to_owned(),
            values,
            recipe: usual.clone(),
        });
        let random = |(name, recipe)| Extreme { name, values: Values::Random, recipe };
        let variants = [
            self.shares(&usual),
            self.mixes(&usual, has_arrays || has_graphs),
            self.options(&usual),
        ];
        plain.chain(variants.into_iter().flatten().map(random)).collect()
    }

    /// The other ways to share out the room under a `sum`, and between sizes that limit each other.
    fn shares(&self, usual: &Recipe) -> Vec<(String, Recipe)> {
        let mut recipes = Vec::new();
        if (0..self.names.len()).any(|slot| self.sums_repeated_by(slot).next().is_some()) {
            for (name, tests) in [("one-test", Tests::One), ("many-small", Tests::ManySmall)] {
                recipes.push((name.to_owned(), Recipe { tests, ..usual.clone() }));
            }
        }
        for &slot in usual.rivals.iter().take(MOST_VARIANTS) {
            let name = format!("most-{}", self.names[slot].text);
            recipes.push((name, Recipe { winner: Some(slot), ..usual.clone() }));
        }
        recipes
    }

    /// Any two single numbers differ in some bit of their positions. So if one input has those with
    /// that bit high and the others low, and the next has the reverse, each pair meets at both mixes.
    fn mixes(&self, usual: &Recipe, has_arrays: bool) -> Vec<(String, Recipe)> {
        let singles = self.single_numbers(&self.whole);
        let bits = match singles.len() {
            0 => 0,
            1 => u32::from(has_arrays),
            count => count.next_power_of_two().ilog2().min(MOST_BITS),
        };
        let mut recipes = Vec::new();
        for (bit, wanted) in (0..bits).flat_map(|bit| [(bit, 1), (bit, 0)]) {
            let mut recipe = usual.clone();
            for (index, &place) in singles.iter().enumerate() {
                let ends =
                    if index >> bit & 1 == wanted { &mut recipe.high } else { &mut recipe.low };
                ends.push(place);
            }
            recipes.push((format!("mix-{}", recipes.len() + 1), recipe));
        }
        recipes.extend(self.widest_ranges(usual).map(|recipe| ("wide".to_owned(), recipe)));
        recipes
    }

    /// The numbers that bound the items of an array, as `n` bounds the positions in its queries.
    fn limits_of_items(&self) -> Vec<Place> {
        let parts = self.whole.all();
        let repeats = parts.iter().filter(|it| matches!(&it.kind, Kind::Array(array) if !matches!(array.item.kind, Kind::Block(_))));
        let highs = repeats.flat_map(|it| it.all()).filter_map(|it| it.range()?.high.as_ref());
        let (limits, singles) =
            (Vec::from_iter(highs.flat_map(Expr::names)), self.single_numbers(&self.whole));
        let is_a_limit = |part: &&Part| {
            part.range().and_then(|it| it.name).is_some_and(|it| limits.contains(&it))
        };
        parts
            .into_iter()
            .filter(is_a_limit)
            .map(|part| part.place)
            .filter(|it| singles.contains(it))
            .collect()
    }

    /// The numbers that are no sizes and stand once in a test.
    pub(crate) fn single_numbers(&self, part: &Part) -> Vec<Place> {
        match &part.kind {
            Kind::Number(number) => {
                let is_size = number.name.is_some_and(|slot| self.names[slot].is_size);
                Vec::from_iter((!is_size && !number.is_exact()).then_some(part.place))
            }
            Kind::Array(array) if !matches!(array.item.kind, Kind::Block(_)) => Vec::new(),
            Kind::Graph(_) => Vec::new(),
            _ => part.inner().iter().flat_map(|part| self.single_numbers(part)).collect(),
        }
    }

    /// In each row such as `(l: 1..=n, l..=n)`, the first is low and the second is high.
    fn widest_ranges(&self, usual: &Recipe) -> Option<Recipe> {
        let mut recipe = usual.clone();
        for row in self.whole.all().into_iter().filter(|part| matches!(part.kind, Kind::Row(_))) {
            for (left, right) in row
                .inner()
                .iter()
                .flat_map(|left| row.inner().iter().map(move |right| (left, right)))
            {
                let name = left.range().and_then(|range| range.name);
                let low = right.range().and_then(|range| range.low.as_ref());
                if low.is_some_and(|low| low.uses(&|slot| Some(slot) == name))
                    && !self.is_size(left)
                {
                    recipe.low.push(left.place);
                    recipe.high.push(right.place);
                }
            }
        }
        (!recipe.low.is_empty()).then_some(recipe)
    }

    fn is_size(&self, part: &Part) -> bool {
        part.range().and_then(|range| range.name).is_some_and(|slot| self.names[slot].is_size)
    }

    /// Each option of a choice alone. `lower` and `upper` have done that for two single tokens.
    fn options(&self, usual: &Recipe) -> Vec<(String, Recipe)> {
        let choices =
            self.whole.all().into_iter().filter(|part| matches!(part.kind, Kind::Choice(_)));
        let open = choices.filter(|choice| !choice.is_one_token() || choice.inner().len() > 2);
        let count = open.map(|choice| choice.inner().len()).max().unwrap_or(0);
        let only = |index| {
            (format!("only-{}", index + 1), Recipe { option: Some(index), ..usual.clone() })
        };
        (0..count.min(2 * MOST_VARIANTS)).map(only).collect()
    }

    /// The names in `w: 1..=1e5 / h`, or in `sum h * w <= 1e5`.
    fn rivals(&self) -> Vec<Slot> {
        let (least, most) = (self.least_names(), self.most_names());
        let mut rivals = Vec::new();
        for range in self.whole.all().into_iter().filter_map(Part::range) {
            if let Some((slot, high)) = range.name.zip(range.high.as_ref())
                && self.names[slot].is_size
                && high.value(&least) > high.value(&most)
            {
                rivals.extend(high.names().into_iter().chain([slot]));
            }
        }
        let terms = self.sums.iter().map(|sum| sum.term.names());
        rivals.extend(terms.filter(|names| names.iter().any(|&name| name != names[0])).flatten());
        rivals.sort_unstable();
        rivals.dedup();
        rivals
    }

    pub(crate) fn least_names(&self) -> Vec<i128> {
        self.names.iter().map(|name| name.least).collect()
    }

    pub(super) fn most_names(&self) -> Vec<i128> {
        self.names.iter().map(|name| name.most.unwrap_or(name.least)).collect()
    }
}

/// Whether it is like `[1..=n; n]` or `[0..n; n]`, whose items are positions in it.
fn points_into_itself(array: &Array) -> bool {
    let Kind::Number(number) = &array.item.kind else { return false };
    let counts = array.count.names();
    !counts.is_empty() && number.high.as_ref().is_some_and(|high| high.names() == counts)
}
