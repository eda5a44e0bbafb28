//! The arithmetic in a shape's bounds and counts, exact to 128 bits.

/// A name in a shape, as an index into [`Shape::names`](super::Shape::names).
pub type Slot = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Never negative.
    Remainder,
    Power,
    Min,
    Max,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Constant(i128),
    Name(Slot),
    Binary(Operator, Box<Expr>, Box<Expr>),
}

impl Expr {
    pub fn binary(operator: Operator, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    /// The value, given that of every name. `None` after an overflow or a division by zero.
    pub fn value(&self, names: &[i128]) -> Option<i128> {
        self.value_by(&|slot| names.get(slot).copied())
    }

    pub fn value_by(&self, name: &impl Fn(Slot) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Name(slot) => name(*slot),
            Self::Binary(operator, left, right) => {
                let (left, right) = (left.value_by(name)?, right.value_by(name)?);
                match operator {
                    Operator::Add => left.checked_add(right),
                    Operator::Subtract => left.checked_sub(right),
                    Operator::Multiply => left.checked_mul(right),
                    Operator::Divide => left.checked_div(right),
                    Operator::Remainder => left.checked_rem_euclid(right),
                    Operator::Power => left.checked_pow(u32::try_from(right).ok()?),
                    Operator::Min => Some(left.min(right)),
                    Operator::Max => Some(left.max(right)),
                }
            }
        }
    }

    /// The same with `more` added, written as a person would.
    pub fn plus(self, more: i128) -> Self {
        let (rest, added) = match self {
            Self::Constant(value) => return Self::Constant(value.saturating_add(more)),
            Self::Binary(Operator::Add, left, right) if right.names().is_empty() => {
                (*left, right.value(&[]).unwrap_or(0))
            }
            Self::Binary(Operator::Subtract, left, right) if right.names().is_empty() => {
                (*left, right.value(&[]).unwrap_or(0).saturating_neg())
            }
            other => (other, 0),
        };
        match added.saturating_add(more) {
            0 => rest,
            less @ ..0 => {
                Self::binary(Operator::Subtract, rest, Self::Constant(less.saturating_neg()))
            }
            more => Self::binary(Operator::Add, rest, Self::Constant(more)),
        }
    }

    /// The same with each name replaced, and with what is then constant worked out.
    pub fn substituted(&self, new: &impl Fn(Slot) -> Option<Expr>) -> Option<Expr> {
        let expr = match self {
            Self::Constant(_) => self.clone(),
            Self::Name(slot) => new(*slot)?,
            Self::Binary(operator, left, right) => {
                Self::binary(*operator, left.substituted(new)?, right.substituted(new)?)
            }
        };
        if expr.names().is_empty() { expr.value(&[]).map(Self::Constant) } else { Some(expr) }
    }

    pub fn names(&self) -> Vec<Slot> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Name(slot) => vec![*slot],
            Self::Binary(_, left, right) => [left.names(), right.names()].concat(),
        }
    }

    /// Whether it uses a name for which `is_wanted` holds.
    pub fn uses(&self, is_wanted: &impl Fn(Slot) -> bool) -> bool {
        match self {
            Self::Constant(_) => false,
            Self::Name(slot) => is_wanted(*slot),
            Self::Binary(_, left, right) => left.uses(is_wanted) || right.uses(is_wanted),
        }
    }
}
