//! From the text of a shape to its parts.

mod bounds;
mod lex;
mod names;
mod rules;

use super::expr::{Expr, Operator, Slot};
use super::syntax::{About, Array, Claim, Graph, GraphRules, Kind, Part, Sum, Word};
use super::{Error, Place, Shape};
use crate::layout::decimal;
use crate::rules::{Probe, Table};
use crate::visible;
use lex::{Lexeme, Token};
use names::Names;
use rules::Labelled;

pub fn shape(text: &str) -> Result<Shape, Error> {
    let lexemes = lex::tokens(text)?;
    let mut parser = Parser {
        lexemes,
        next: 0,
        names: Names::default(),
        sums: Vec::new(),
        claims: Vec::new(),
        operands: 0,
        labelled: Vec::new(),
        tables: Vec::new(),
        probes: None,
    };
    let whole = parser.block(Place { line: 1, column: 1 }, Token::End)?;
    let Parser { names, sums, tables, .. } = parser;
    Ok(Shape { text: text.to_owned(), whole, names: names.finish(), sums, tables })
}

struct Parser<'a> {
    lexemes: Vec<Lexeme<'a>>,
    next: usize,
    names: Names,
    sums: Vec<Sum>,
    /// Those of the parts that are being read.
    claims: Vec<Claim>,
    /// How many operands the expression being read has had so far.
    operands: usize,
    /// The names in scope that a `where` line may mean an array by.
    labelled: Vec<Labelled<'a>>,
    tables: Vec<Table>,
    /// Those of the expression being read, if that is in a `where` line.
    probes: Option<Vec<Probe>>,
}

impl<'a> Parser<'a> {
    fn block(&mut self, place: Place, end: Token) -> Result<Part, Error> {
        let (mut lines, mut rules, outer_claims) = (Vec::new(), Vec::new(), self.claims.len());
        loop {
            if self.peek() == Token::LineEnd {
                self.next += 1;
            }
            if self.peek() == end {
                let claims = self.claims.split_off(outer_claims);
                return Ok(Part { place, kind: Kind::Block(lines), claims, rules });
            }
            if self.starts_sum() {
                self.sum()?;
            } else if self.starts_rules() {
                rules.extend(self.rules()?);
            } else {
                lines.push(Part::new(self.place(), Kind::Line(self.parts()?)));
            }
            if self.peek() != Token::LineEnd && self.peek() != end {
                return Err(self.expected("`,` or the end of the line"));
            }
        }
    }

    /// An input may have a number called `sum`, so the word alone does not tell.
    fn starts_sum(&self) -> bool {
        self.peek() == Token::Name("sum")
            && matches!(self.peek_at(1), Token::Name(_) | Token::Integer(_) | Token::Sign("("))
    }

    fn sum(&mut self) -> Result<(), Error> {
        let place = self.place();
        self.next += 1;
        self.names.ignores_scope = true;
        let term = self.expr()?;
        self.names.ignores_scope = false;
        self.expect("<=")?;
        let (bound_place, start) = (self.place(), self.start());
        let Expr::Constant(bound) = self.expr()? else {
            return Err(bound_place.error("expected a bound with no name in it"));
        };
        let names = term.names();
        let last = *names.iter().max().ok_or_else(|| place.error("expected a name after `sum`"))?;
        let together: Vec<Slot> = self.names.visible_from(Some(last)).collect();
        if !names.iter().all(|name| together.contains(name)) {
            return Err(place.error("expected names from the same brackets in one `sum`"));
        }
        self.sums.push(Sum { place, term, bound, bound_span: start..self.end(), last });
        Ok(())
    }

    /// Parts with commas between them, and perhaps one after them.
    fn parts(&mut self) -> Result<Vec<Part>, Error> {
        let mut parts = vec![self.named()?];
        while self.take(",") && !matches!(self.peek(), Token::LineEnd | Token::Sign(")" | "}")) {
            parts.push(self.named()?);
        }
        Ok(parts)
    }

    fn label(&mut self) -> Option<&'a str> {
        let (Token::Name(name), Token::Sign(":")) = (self.peek(), self.peek_at(1)) else {
            return None;
        };
        self.next += 2;
        Some(name)
    }

    fn named(&mut self) -> Result<Part, Error> {
        let label = self.label();
        let mut part = self.choice()?;
        if let Some(label) = label {
            self.labelled.push(Labelled { name: label, place: part.place, whole: part.clone() });
            let options = match &mut part.kind {
                Kind::Choice(options) => options.as_mut_slice(),
                _ => std::slice::from_mut(&mut part),
            };
            self.give_name(label, options);
        }
        Ok(part)
    }

    /// In `k: 1 | 5..=9`, whichever option is taken gives `k` its value.
    fn give_name(&mut self, label: &str, options: &mut [Part]) {
        let integers: Option<Vec<_>> = options
            .iter_mut()
            .map(|option| match &mut option.kind {
                Kind::Number(number) if number.digits == 0 => Some(number),
                _ => None,
            })
            .collect();
        let low = integers.as_ref().and_then(|integers| integers[0].low.as_ref());
        let high = integers.as_ref().and_then(|integers| integers.last()?.high.as_ref());
        let slot = self.names.declare(label, integers.is_some(), [low, high]);
        for integer in integers.into_iter().flatten() {
            integer.name = Some(slot);
        }
    }

    fn choice(&mut self) -> Result<Part, Error> {
        let (place, scope) = (self.place(), self.names.scope);
        let (first_name, labelled) = (self.names.all.len(), self.labelled.len());
        let first = self.part()?;
        if self.peek() != Token::Sign("|") {
            return Ok(first);
        }
        let (mut options, shared) = (vec![first], self.names.shared.clone());
        while self.take("|") {
            (self.names.scope, self.names.shared) = (scope, first_name..self.names.all.len());
            self.labelled.truncate(labelled);
            options.push(self.part()?);
        }
        (self.names.scope, self.names.shared) = (scope, shared);
        self.labelled.truncate(labelled);
        Ok(Part::new(place, Kind::Choice(options)))
    }

    fn part(&mut self) -> Result<Part, Error> {
        let (place, start, outer_claims) = (self.place(), self.start(), self.claims.len());
        let outer_labels = self.labelled.len();
        let kind = match (self.peek(), self.peek_at(1)) {
            (Token::Sign("["), _) => self.array()?,
            (Token::Sign("{"), _) => {
                self.next += 1;
                let block = self.block(place, Token::Sign("}"))?;
                return self.expect("}").map(|()| block);
            }
            (Token::Sign("("), _) if !self.opens_arithmetic() => {
                self.next += 1;
                let parts = self.parts()?;
                self.expect(")")?;
                Kind::Row(parts)
            }
            (Token::Quoted(_), Token::Sign("{" | "?")) => self.word()?,
            (Token::Quoted(_), _) => Kind::Token(self.quoted()?.to_owned()),
            (Token::Name("permutation"), Token::Sign("(")) => {
                self.next += 2;
                let first = self.start();
                let (length, count) = (self.count()?, first..self.end());
                self.expect(")")?;
                self.claim(About::Permutation { start, count }, self.end());
                Kind::Permutation(length)
            }
            (Token::Name(name @ ("tree" | "graph")), Token::Sign("(")) => {
                self.graph(name == "tree")?
            }
            (Token::Sign("," | ";" | "|" | ")" | "]" | "}") | Token::LineEnd | Token::End, _) => {
                return Err(self.expected("a range such as `1..=n`, a word or an array"));
            }
            _ => Kind::Number(self.number()?),
        };
        let part = Part { claims: self.claims.split_off(outer_claims), ..Part::new(place, kind) };
        // From here on, the name of an item stands for the whole array.
        if matches!(part.kind, Kind::Array(_) | Kind::Graph(_) | Kind::Word(_)) {
            self.labelled[outer_labels..].iter_mut().for_each(|it| it.whole = part.clone());
        }
        Ok(part)
    }

    /// Notes what the text from `start` on has just said, and takes the `?` that may follow.
    fn claim(&mut self, about: About, start: usize) {
        let is_marked = self.take("?");
        self.claims.push(Claim { about, span: start..self.end(), is_marked });
    }

    /// Takes `sorted` or `distinct`, and returns the names in brackets after it. Those of the array's
    /// own item come after its `index`.
    fn rule_of_an_array(&mut self, index: Slot) -> Result<Vec<Slot>, Error> {
        let (start, mut columns) = (self.start(), Vec::new());
        self.next += 1;
        while self.take(if columns.is_empty() { "(" } else { "," }) {
            let is_it = |&slot: &Slot| {
                self.names.all[slot].is_integer
                    && self.peek() == Token::Name(&self.names.all[slot].text)
            };
            let column = (index + 1..self.names.all.len()).find(is_it);
            columns
                .push(column.ok_or_else(|| self.expected("the name of an integer in this array"))?);
            self.next += 1;
        }
        if !columns.is_empty() {
            self.expect(")")?;
        }
        self.claim(About::Rule, start);
        Ok(columns)
    }

    /// Takes the word of a graph's rule.
    fn rule(&mut self) {
        let start = self.start();
        self.next += 1;
        self.claim(About::Rule, start);
    }

    fn count(&mut self) -> Result<Expr, Error> {
        let count = self.expr()?;
        self.names.count_with(&count);
        Ok(count)
    }

    fn array(&mut self) -> Result<Kind, Error> {
        self.next += 1;
        let scope = self.names.scope;
        let index = self.names.declare("i", true, [Some(&Expr::Constant(1)), None]);
        let item = self.named()?;
        self.names.scope = scope;
        if !self.take(";") {
            return Err(
                self.expected("`;` and a count, as in `[1..=9; n]` or `[(1..=9, 1..=9); n]`")
            );
        }
        let (ending, inner_end) = (self.ending()?, self.names.all.len());
        let count = match ending {
            Some(_) => Expr::Name(self.names.declare_hidden("the number of tests")),
            None => self.expr()?,
        };
        self.names.count_with(&count);
        self.expect("]")?;
        for name in &mut self.names.all[index..inner_end] {
            name.repeated_by.extend(count.names());
        }

        let mut array = Array {
            item,
            count,
            ending,
            index,
            is_sorted: false,
            is_distinct: false,
            sorted_by: Vec::new(),
            distinct_by: Vec::new(),
            once: Vec::new(),
        };
        while let Token::Name(rule) = self.peek() {
            let place = self.place();
            match (rule, &mut array.item.kind) {
                ("once", Kind::Word(word)) if word.rare.is_empty() => {
                    self.once(word)?;
                    array.once.clone_from(&word.rare);
                    continue;
                }
                ("once", _) => {
                    return Err(
                        place.error("expected one `once`, after a word or an array of words")
                    );
                }
                ("sorted", _) => {
                    (array.is_sorted, array.sorted_by) = (true, self.rule_of_an_array(index)?)
                }
                ("distinct", _) => {
                    (array.is_distinct, array.distinct_by) = (true, self.rule_of_an_array(index)?)
                }
                _ => return Err(self.expected("`sorted`, `distinct` or `once`")),
            }
            if array.is_sorted && array.item.uses(index) {
                return Err(place.error("an array that uses `i` cannot be `sorted`"));
            }
        }
        if array.is_sorted && !array.once.is_empty() {
            return Err(array.item.place.error("an array with `once` cannot be `sorted`"));
        }
        Ok(Kind::Array(Box::new(array)))
    }

    /// Takes `until end` or the likes of `until (0, 0)`, and returns the closing tokens.
    fn ending(&mut self) -> Result<Option<Vec<String>>, Error> {
        let is_a_count = matches!(self.peek_at(1), Token::Sign(sign) if !matches!(sign, "(" | "-"));
        if self.peek() != Token::Name("until") || is_a_count {
            return Ok(None);
        }
        self.next += 1;
        if self.peek() == Token::Name("end") {
            self.next += 1;
            return Ok(Some(Vec::new()));
        }
        let closing = self.part()?;
        let token = |part: &Part| match &part.kind {
            Kind::Token(token) => Some(token.clone()),
            Kind::Number(it) if it.is_exact() => {
                Some(decimal(it.low.as_ref()?.value(&[])?, it.digits))
            }
            _ => None,
        };
        let leaves = closing.all().into_iter().filter(|it| !matches!(it.kind, Kind::Row(_)));
        let tokens = leaves.map(token).collect::<Option<_>>();
        tokens
            .map(Some)
            .ok_or_else(|| closing.place.error("expected `end`, or exact values such as `(0, 0)`"))
    }

    fn word(&mut self) -> Result<Kind, Error> {
        let (start, own_place) = (self.start(), self.place());
        let letters = self.letters()?;
        self.claim(About::Letters, start);
        self.expect("{")?;
        let (label, place) = (self.label(), self.place());
        let mut length = self.number()?;
        if length.digits > 0 {
            return Err(place.error("expected a whole number of letters"));
        }
        self.expect("}")?;
        if let Some(low) = &length.low {
            self.names.count_with(low);
        }
        if let Some(label) = label {
            let slot = self.names.declare(label, true, [length.low.as_ref(), length.high.as_ref()]);
            self.names.all[slot].is_size = true;
            length.name = Some(slot);
            // The word goes by the name of its length. It takes the place of this part when it ends.
            let whole = Part::new(own_place, Kind::Block(Vec::new()));
            self.labelled.push(Labelled { name: label, place: own_place, whole });
        }
        let mut word = Word { letters, length, rare: Vec::new(), has_each_once: false };
        if self.peek() == Token::Name("once") {
            self.once(&mut word)?;
            word.has_each_once = true;
        }
        Ok(Kind::Word(word))
    }

    fn once(&mut self, word: &mut Word) -> Result<(), Error> {
        let start = self.start();
        self.next += 1;
        let place = self.place();
        word.rare = self.letters()?;
        self.claim(About::Once, start);
        word.letters.retain(|letter| !word.rare.contains(letter));
        if word.letters.is_empty() {
            return Err(place.error("expected the word to have other letters than these"));
        }
        Ok(())
    }

    /// `"a-c#"` is `abc#`. A `-` at either end stands for itself.
    fn letters(&mut self) -> Result<Vec<u8>, Error> {
        let place = self.place();
        let mut rest = self.quoted()?.as_bytes();
        if !rest.is_ascii() {
            return Err(place.error("expected ASCII letters, digits and signs"));
        }
        let mut letters = Vec::new();
        loop {
            let (first, last, after) = match rest {
                [] => return Ok(letters),
                [first, b'-', last, after @ ..] => (*first, *last, after),
                [only, after @ ..] => (*only, *only, after),
            };
            if first > last {
                return Err(place.error("these letters run backwards: put a plain `-` last"));
            }
            for letter in first..=last {
                if !letters.contains(&letter) {
                    letters.push(letter);
                }
            }
            rest = after;
        }
    }

    fn quoted(&mut self) -> Result<&'a str, Error> {
        let Token::Quoted(text) = self.peek() else {
            return Err(self.expected("letters in quotes"));
        };
        if text.is_empty() || text.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(self.place().error("expected one token, with no space, in these quotes"));
        }
        self.next += 1;
        Ok(text)
    }

    fn graph(&mut self, is_tree: bool) -> Result<Kind, Error> {
        let start = self.start();
        self.next += 2;
        let first = self.start();
        let (vertices, count) = (self.count()?, first..self.end());
        let edges = if is_tree {
            Expr::binary(Operator::Subtract, vertices.clone(), Expr::Constant(1))
        } else {
            self.expect(",")?;
            self.count()?
        };
        let scope = self.names.scope;
        let label = self.take(",").then(|| self.named()).transpose()?;
        self.names.scope = scope;
        self.expect(")")?;

        self.claim(
            if is_tree { About::Tree { start, count } } else { About::SimpleGraph },
            self.end(),
        );
        let mut rules = GraphRules { is_connected: is_tree, ..GraphRules::default() };
        while let Token::Name(word) = self.peek() {
            let rule = match word {
                "ordered" => &mut rules.is_ordered,
                _ if is_tree => return Err(self.expected("`ordered`")),
                "connected" => &mut rules.is_connected,
                "acyclic" => &mut rules.is_acyclic,
                "directed" => &mut rules.is_directed,
                "multi" => &mut rules.is_multi,
                _ => {
                    return Err(
                        self.expected("`connected`, `directed`, `acyclic`, `multi` or `ordered`")
                    );
                }
            };
            *rule = true;
            // These two allow more, so there is nothing to take back.
            if matches!(word, "directed" | "multi") { self.next += 1 } else { self.rule() }
        }
        if !rules.is_directed && !rules.is_ordered {
            self.claims.push(Claim {
                about: About::AnyOrder,
                span: self.end()..self.end(),
                is_marked: false,
            });
        }
        // Edges that all lead upwards can have no cycle, and no edge can stand both ways round.
        if rules.is_directed && rules.is_ordered {
            rules.is_directed = false;
            rules.is_acyclic = false;
        }
        Ok(Kind::Graph(Box::new(Graph { vertices, edges, label, rules })))
    }

    fn lexeme_at(&self, ahead: usize) -> Lexeme<'a> {
        self.lexemes[(self.next + ahead).min(self.lexemes.len() - 1)]
    }

    fn peek_at(&self, ahead: usize) -> Token<'a> {
        self.lexeme_at(ahead).token
    }

    fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    fn place(&self) -> Place {
        self.lexeme_at(0).place
    }

    /// The offset of the next token.
    fn start(&self) -> usize {
        self.lexeme_at(0).start
    }

    /// The offset after the last token that was taken.
    fn end(&self) -> usize {
        let last = self.lexemes[self.next - 1];
        last.start + last.text.len()
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let is_next = self.peek() == Token::Sign(sign);
        self.next += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, sign: &'static str) -> Result<(), Error> {
        if self.take(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.lexeme_at(0) {
            Lexeme { token: Token::LineEnd | Token::End, .. } => "the end of the line".to_owned(),
            Lexeme { token: Token::Sign("<=" | "<" | ">" | ">="), text, .. } => {
                format!("`{text}`: a range is written `n: 1..=100`")
            }
            Lexeme { token: Token::Integer(_), text, .. } if text.starts_with("00") => {
                format!("`{text}`: write a number with no space in it")
            }
            Lexeme { text, .. } => format!("`{}`", visible(text)),
        };
        self.place().error(format!("expected {what}, found {found}"))
    }
}
