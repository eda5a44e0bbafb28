//! Parsing ranges and the arithmetic in them.

use super::Parser;
use super::lex::Token;
use crate::Error;
use crate::expr::{Expr, Operator};
use crate::syntax::{About, Number};

/// Keeps an expression shallow enough to work out by recursion.
const MOST_OPERANDS: usize = 100;

/// One end of a range. `digits` is 0 unless it is a decimal.
struct Bound {
    expr: Expr,
    digits: u32,
}

impl Parser<'_> {
    /// `1..=n`, `0..n`, `1..`, `..`, `0.00..=1.00`, or one value such as `n - 1`.
    pub(super) fn number(&mut self) -> Result<Number, Error> {
        let place = self.place();
        let starts_open = matches!(self.peek(), Token::Sign(".." | "..="));
        let start = self.start();
        let low = if starts_open { None } else { Some(self.bound()?) };
        let is_range = |token| matches!(token, Token::Sign(".." | "..="));
        if low.is_some() {
            let is_a_bound = is_range(self.peek_at(usize::from(self.peek() == Token::Sign("?"))));
            self.claim(if is_a_bound { About::LowerBound } else { About::ExactValue }, start);
        }
        let (start, has_range) = (self.start(), is_range(self.peek()));
        let (high, is_excluded) = if self.take("..=") {
            (Some(self.bound()?), false)
        } else if self.take("..") {
            (self.starts_bound().then(|| self.bound()).transpose()?, true)
        } else {
            (low.as_ref().map(|low| Bound { expr: low.expr.clone(), digits: low.digits }), false)
        };
        if has_range && high.is_some() {
            self.claim(About::UpperBound, start);
        }
        let digits = low.iter().chain(&high).map(|bound| bound.digits).max().unwrap_or(0);
        let scale = |bound: Bound| match digits - bound.digits {
            0 => bound.expr,
            more => Expr::binary(Operator::Multiply, bound.expr, Expr::Constant(10_i128.pow(more))),
        };
        let (low, mut high) = (low.map(scale), high.map(scale));
        if is_excluded {
            high = high.map(|high| Expr::binary(Operator::Subtract, high, Expr::Constant(1)));
        }
        let fixed = |bound: &Option<Expr>| bound.as_ref()?.value(&[]);
        if fixed(&low).zip(fixed(&high)).is_some_and(|(low, high)| low > high) {
            return Err(place.error("this range is empty: expected the lower bound first"));
        }
        Ok(Number { name: None, low, high, digits })
    }

    fn starts_bound(&self) -> bool {
        use Token::{Decimal, Integer, Name, Sign};
        matches!(self.peek(), Integer(_) | Decimal { .. } | Name(_) | Sign("(" | "-"))
    }

    fn bound(&mut self) -> Result<Bound, Error> {
        let is_negative = self.peek() == Token::Sign("-");
        if let Token::Decimal { scaled, digits } = self.peek_at(usize::from(is_negative)) {
            self.next += 1 + usize::from(is_negative);
            let scaled = if is_negative { -scaled } else { scaled };
            if !self.take("*") {
                return Ok(Bound { expr: Expr::Constant(scaled), digits });
            }
            // As in `2.5 * 10^5`.
            let (place, unit) = (self.place(), 10_i128.pow(digits));
            self.operands = 0;
            let product = self.power()?.value(&[]).and_then(|factor| factor.checked_mul(scaled));
            let whole = product.filter(|product| product % unit == 0);
            let whole = whole.ok_or_else(|| {
                place.error("expected a power of 10 that makes this a whole number")
            })?;
            return Ok(Bound { expr: Expr::Constant(whole / unit), digits: 0 });
        }
        Ok(Bound { expr: self.expr()?, digits: 0 })
    }

    pub(super) fn expr(&mut self) -> Result<Expr, Error> {
        let place = self.place();
        self.operands = 0;
        let expr = self.terms()?;
        if expr.names().is_empty() {
            return crate::syntax::value(&expr, &[], place).map(Expr::Constant);
        }
        Ok(expr)
    }

    pub(super) fn terms(&mut self) -> Result<Expr, Error> {
        self.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Self::factors)
    }

    fn factors(&mut self) -> Result<Expr, Error> {
        let operators =
            [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];
        self.chain(&operators, Self::power)
    }

    fn chain(
        &mut self,
        operators: &[(&'static str, Operator)],
        operand: fn(&mut Self) -> Result<Expr, Error>,
    ) -> Result<Expr, Error> {
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = operators.iter().find(|(sign, _)| self.take(sign)) {
            left = Expr::binary(operator, left, operand(self)?);
        }
        Ok(left)
    }

    /// A power binds more tightly than a minus sign, as in a statement: `-10^18` is −(10^18).
    fn power(&mut self) -> Result<Expr, Error> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            return Err(self
                .place()
                .error(format!("a bound may have {MOST_OPERANDS} terms at most")));
        }
        if self.take("-") {
            return Ok(Expr::binary(Operator::Subtract, Expr::Constant(0), self.power()?));
        }
        let base = self.operand()?;
        if self.take("^") {
            return Ok(Expr::binary(Operator::Power, base, self.power()?));
        }
        if let Token::Exponent(exponent) = self.peek() {
            self.next += 1;
            return Ok(Expr::binary(Operator::Power, base, Expr::Constant(exponent)));
        }
        Ok(base)
    }

    fn operand(&mut self) -> Result<Expr, Error> {
        if let Some(operand) = self.operand_of_a_rule()? {
            return Ok(operand);
        }
        let place = self.place();
        match (self.peek(), self.peek_at(1)) {
            (Token::Integer(value), _) => {
                self.next += 1;
                Ok(Expr::Constant(value))
            }
            (Token::Name(function @ ("min" | "max")), Token::Sign("(")) => {
                self.next += 2;
                let operator = if function == "min" { Operator::Min } else { Operator::Max };
                let mut result = self.terms()?;
                while self.take(",") {
                    result = Expr::binary(operator, result, self.terms()?);
                }
                self.expect(")")?;
                Ok(result)
            }
            (Token::Name(name), Token::Sign("(")) => Err(place.error(format!(
                "expected `min`, `max`, `permutation`, `tree` or `graph`, found `{name}`"
            ))),
            (Token::Name(name), _) => {
                self.next += 1;
                self.names.integer(name, place).map(Expr::Name)
            }
            (Token::Sign("("), _) => {
                self.next += 1;
                let inner = self.terms()?;
                self.expect(")")?;
                Ok(inner)
            }
            _ => Err(self.expected("an integer or a name")),
        }
    }

    /// Whether the `(` that comes next opens arithmetic, as in `(n - 1) / 2`, and not a row.
    pub(super) fn opens_arithmetic(&self) -> bool {
        // For each open bracket, whether it is that of `min` or `max`, which may hold commas.
        let mut calls = Vec::new();
        let mut previous = Token::End;
        for lexeme in &self.lexemes[self.next..] {
            match lexeme.token {
                Token::Sign("(") => match previous {
                    Token::Name("min" | "max") => calls.push(true),
                    Token::Name(_) => return false,
                    _ => calls.push(false),
                },
                Token::Sign(")") if calls.len() == 1 => return true,
                Token::Sign(")") => drop(calls.pop()),
                Token::Sign(",") if calls.last() == Some(&true) => {}
                Token::Integer(_)
                | Token::Exponent(_)
                | Token::Name(_)
                | Token::Sign("+" | "-" | "*" | "/" | "%" | "^") => {}
                _ => return false,
            }
            previous = lexeme.token;
        }
        false
    }
}
