//! Rust code that reads an input of a shape, to start a brute force or a checker from.

use std::collections::HashSet;

use super::{Evidence, follow};
use crate::Shape;
use crate::expr::{Expr, Operator};
use crate::syntax::{Array, Kind, Number, Part};

/// The types of `input!` that a solution's declaration may keep.
const KNOWN_TYPES: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 char String Chars Bytes Usize1 Isize1";
/// The names that the code itself uses.
const RESERVED: [&str; 7] = ["i", "text", "tokens", "next", "output", "answer", "paths"];

/// How the code gets its tokens.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// With proconio's `input!`.
    Proconio,
    /// With an iterator `tokens` and a closure `next` that takes from it. The caller declares both.
    Closure,
}

/// Lines of a function's body.
#[derive(Default)]
pub struct Code {
    /// They read one test. If there are several, the loop over those is left open.
    pub lines: Vec<String>,
    /// Whether that loop is there.
    pub has_tests: bool,
}

enum Type {
    Token(String),
    Tuple(Vec<Type>),
    Array(Box<Type>, String),
}

struct Writer<'a> {
    shape: &'a Shape,
    reader: Reader,
    /// The solution's variable and type for each token that is read, in order.
    declared: &'a [Option<(String, String)>],
    tokens: usize,
    /// The Rust for each name of the shape.
    names: Vec<String>,
    taken: HashSet<String>,
    count_type: &'static str,
    code: Code,
    depth: usize,
}

impl Code {
    /// Where the solution reads the same tokens with `input!`, its names and types stay.
    pub fn reading(shape: &Shape, reader: Reader, evidence: Evidence) -> Code {
        let draft = evidence
            .source
            .and_then(|source| follow::draft(source).ok()?.observed(evidence.samples).ok());
        let declared = Vec::from_iter(
            draft.into_iter().flat_map(|draft| draft.fields).map(|field| field.declared),
        );
        let write = |declared| {
            let (names, taken) =
                (vec![String::new(); shape.names.len()], RESERVED.map(str::to_owned).into());
            let mut writer = Writer {
                shape,
                reader,
                declared,
                tokens: 0,
                names,
                taken,
                count_type: "usize",
                code: Code::default(),
                depth: 0,
            };
            writer.whole();
            (writer.tokens, writer.code)
        };
        let (tokens, plain) = write(&[]);
        if tokens == declared.len() { write(&declared).1 } else { plain }
    }
}

impl Writer<'_> {
    fn whole(&mut self) {
        let parts = Vec::from_iter(self.shape.whole.inner().iter().flat_map(Part::inner));
        let is_tests = |array: &Array| matches!(array.count, Expr::Name(slot) if self.shape.names[slot].text.starts_with('t'));
        if let [count, Part { kind: Kind::Array(tests), .. }] = parts[..]
            && is_tests(tests)
        {
            self.statements(count);
            self.open_loop(tests);
            self.statements(&tests.item);
            self.code.has_tests = true;
        } else if let [Part { kind: Kind::Array(tests), .. }] = parts[..]
            && let Some(ending) = &tests.ending
        {
            self.tests_until(&tests.item, ending);
        } else {
            self.statements(&self.shape.whole);
        }
    }

    /// The closing line looks like the start of a test, so that much is read before it is told.
    fn tests_until(&mut self, test: &Part, ending: &[String]) {
        self.open(match (ending, self.reader) {
            ([], Reader::Proconio) => "while !proconio::is_stdin_empty()",
            ([], Reader::Closure) => "while tokens.clone().next().is_some()",
            _ => "loop",
        });
        if ending.is_empty() && self.reader == Reader::Closure {
            // The caller's own closure would hold on to `tokens`, which the loop has to look at.
            self.line(r#"let mut next = || tokens.next().expect("the input ends too soon");"#);
        }
        let mut parts = vec![test];
        while let Some(at) = parts
            .iter()
            .position(|it| matches!(it.kind, Kind::Line(_) | Kind::Row(_) | Kind::Block(_)))
        {
            parts.splice(at..=at, parts[at].inner());
        }
        let (first, rest) = parts.split_at(ending.len().min(parts.len()));
        let (mut is_closing, mut signed_counts) = (Vec::new(), Vec::new());
        for (part, token) in first.iter().zip(ending) {
            // A count that is closed by -1 becomes a `usize` only once it is known not to be that.
            let is_signed = token.starts_with('-') && self.is_a_count(part);
            self.count_type = if is_signed { "i64" } else { "usize" };
            let name = self.statements(part).concat();
            self.count_type = "usize";
            signed_counts.extend(is_signed.then(|| name.clone()));
            is_closing.push(match part.kind {
                Kind::Number(_) => format!("{name} == {token}"),
                Kind::Word(_) => format!("String::from_iter(&{name}) == {token:?}"),
                _ => format!("{name} == {token:?}"),
            });
        }
        if !is_closing.is_empty() {
            self.open(&format!("if {}", is_closing.join(" && ")));
            self.line("break;");
            self.close();
        }
        signed_counts.iter().for_each(|name| self.line(&format!("let {name} = {name} as usize;")));
        rest.iter().for_each(|part| drop(self.statements(part)));
        self.code.has_tests = true;
    }

    fn line(&mut self, line: &str) {
        self.code.lines.push(format!("{}{line}", "    ".repeat(self.depth)));
    }

    fn open(&mut self, head: &str) {
        self.line(&format!("{head} {{"));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn open_loop(&mut self, array: &Array) {
        self.names[array.index] = "i".to_owned();
        let count = self.count(&array.count);
        self.open(&if self.counts_by(&array.item, array.index) {
            format!("for i in 1..={count}")
        } else {
            format!("for _ in 0..{count}")
        });
    }

    /// Whether the length of something in `part` depends on the name in `slot`.
    fn counts_by(&self, part: &Part, slot: usize) -> bool {
        let counts = |kind: &Kind| match kind {
            Kind::Array(array) => array.count.names().contains(&slot),
            Kind::Permutation(count) => count.names().contains(&slot),
            Kind::Graph(graph) => graph.edges.names().contains(&slot),
            _ => false,
        };
        part.find(&counts).is_some()
    }

    /// Whether it is a number that counts items, or the letters of a word such as a row of a map.
    fn is_a_count(&self, part: &Part) -> bool {
        let Kind::Number(Number { name: Some(slot), .. }) = part.kind else { return false };
        let is_that_long = |kind: &Kind| matches!(kind, Kind::Word(word) if word.length.high == Some(Expr::Name(slot)));
        self.counts_by(&self.shape.whole, slot) || self.shape.whole.find(&is_that_long).is_some()
    }

    /// Whether one type can say it: there is no choice in it, and no count that it reads itself.
    fn is_regular(&self, part: &Part) -> bool {
        let parts = part.all();
        let indices = parts.iter().filter_map(|it| {
            if let Kind::Array(array) = &it.kind { Some(array.index) } else { None }
        });
        let mut own = parts.iter().filter_map(|it| it.range()?.name).chain(indices);
        let has_a_choice =
            parts.iter().any(|it| matches!(it.kind, Kind::Choice(_)) && !it.is_one_token());
        !has_a_choice && !own.any(|slot| self.counts_by(part, slot))
    }

    /// Writes the statements that read `part`, and returns the variables that they declare.
    fn statements(&mut self, part: &Part) -> Vec<String> {
        match &part.kind {
            Kind::Line(parts) | Kind::Row(parts) | Kind::Block(parts) => {
                parts.iter().flat_map(|it| self.statements(it)).collect()
            }
            Kind::Choice(options) if !part.is_one_token() => {
                self.choice(options);
                Vec::new()
            }
            Kind::Array(array) if !self.is_regular(part) => {
                let has_queries = array
                    .item
                    .find(&|it| matches!(it, Kind::Choice(_)))
                    .is_some_and(|it| !it.is_one_token());
                let rows = (!has_queries).then(|| self.variable("rows"));
                rows.iter().for_each(|rows| self.line(&format!("let mut {rows} = Vec::new();")));
                self.open_loop(array);
                let row = self.statements(&array.item);
                let row = if let [only] = &row[..] {
                    only.clone()
                } else {
                    format!("({})", row.join(", "))
                };
                rows.iter().for_each(|rows| self.line(&format!("{rows}.push({row});")));
                self.close();
                Vec::from_iter(rows)
            }
            _ => vec![self.declaration(part)],
        }
    }

    fn choice(&mut self, options: &[Part]) {
        let tag = |option: &Part| match &option
            .all()
            .into_iter()
            .find(|it| it.inner().is_empty())?
            .kind
        {
            Kind::Token(token) => Some(token.clone()),
            Kind::Number(number) if number.is_exact() => {
                Some(number.low.as_ref()?.value(&[])?.to_string())
            }
            _ => None,
        };
        let Some(tags) = options
            .iter()
            .map(tag)
            .collect::<Option<Vec<_>>>()
            .filter(|_| options.iter().all(|it| matches!(it.kind, Kind::Row(_))))
        else {
            self.line("// The shape has other choices here.");
            self.statements(&options[0]);
            return;
        };
        let kind = self.variable("kind");
        self.tokens += 1;
        self.read(&kind, &Type::Token("String".to_owned()));
        self.open(&format!("match {kind}.as_str()"));
        for (tag, option) in tags.iter().zip(options) {
            let taken = self.taken.clone();
            self.open(&format!("{tag:?} =>"));
            option.inner()[1..].iter().for_each(|part| drop(self.statements(part)));
            self.close();
            self.taken = taken;
        }
        self.line("_ => unreachable!(),");
        self.close();
    }

    fn declaration(&mut self, part: &Part) -> String {
        let slot = part.all().into_iter().find_map(|it| it.range()?.name);
        let usual = match &part.kind {
            Kind::Graph(_) => "edges",
            Kind::Permutation(_) => "p",
            Kind::Array(array) if !array.item.is_one_token() => "rows",
            Kind::Array(_) => slot.map_or("a", |slot| &self.shape.names[slot].text),
            _ => slot.map_or(if part.is_number() { "x" } else { "s" }, |slot| {
                &self.shape.names[slot].text
            }),
        };
        let declared = self
            .declared
            .get(self.tokens)
            .and_then(|it| Some(it.as_ref()?.0.as_str()))
            .filter(|it| !it.is_empty());
        let (name, kind) = (self.variable(declared.unwrap_or(usual)), self.type_of(part));
        if let Some(slot) = slot.filter(|_| part.is_one_token()) {
            self.names[slot] =
                if part.is_number() { name.clone() } else { format!("{name}.len()") };
        }
        self.read(&name, &kind);
        name
    }

    fn variable(&mut self, wanted: &str) -> String {
        let wanted = if syn::parse_str::<syn::Ident>(wanted).is_ok() {
            wanted.to_owned()
        } else {
            format!("{wanted}_")
        };
        let mut names =
            std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}{number}")));
        names.find(|name| self.taken.insert(name.clone())).expect("there is no last number")
    }

    fn read(&mut self, name: &str, kind: &Type) {
        if self.reader == Reader::Closure {
            return self.line(&format!("let {name}: {} = {};", kind.in_rust(), kind.value()));
        }
        let declaration = format!("{name}: {}", kind.in_input());
        let start = format!("{}input! {{", "    ".repeat(self.depth));
        match self
            .code
            .lines
            .last_mut()
            .filter(|last| last.starts_with(&start) && last.len() + declaration.len() < 80)
        {
            Some(last) => last.insert_str(last.len() - " }".len(), &format!(", {declaration}")),
            None => self.line(&format!("input! {{ {declaration} }}")),
        }
    }

    fn type_of(&mut self, part: &Part) -> Type {
        match &part.kind {
            Kind::Number(number) if number.digits > 0 => self.token("f64"),
            Kind::Number(_) if self.is_a_count(part) => {
                self.tokens += 1;
                Type::Token(self.count_type.to_owned())
            }
            Kind::Number(number) => {
                let bounds = number.low.iter().chain(&number.high).filter_map(|it| it.value(&[]));
                self.token(if bounds.into_iter().all(|it| i64::try_from(it).is_ok()) {
                    "i64"
                } else {
                    "i128"
                })
            }
            Kind::Word(_) => self.token("Chars"),
            Kind::Choice(options) if part.is_number() => self.type_of(&options[0]),
            Kind::Token(_) | Kind::Choice(_) => self.token("String"),
            Kind::Line(parts) | Kind::Row(parts) | Kind::Block(parts) => match &parts[..] {
                [only] => self.type_of(only),
                _ => Type::Tuple(parts.iter().map(|part| self.type_of(part)).collect()),
            },
            Kind::Array(array) => {
                Type::Array(self.type_of(&array.item).into(), self.count(&array.count))
            }
            Kind::Permutation(count) => Type::Array(self.token("usize").into(), self.count(count)),
            Kind::Graph(graph) => {
                let mut edge = vec![self.token("usize"), self.token("usize")];
                match graph.label.as_ref().map(|label| self.type_of(label)) {
                    Some(Type::Tuple(several)) => edge.extend(several),
                    label => edge.extend(label),
                }
                Type::Array(Type::Tuple(edge).into(), self.count(&graph.edges))
            }
        }
    }

    fn token(&mut self, usual: &str) -> Type {
        let declared = self.declared.get(self.tokens).and_then(|it| Some(it.as_ref()?.1.as_str()));
        let is_usable = |kind: &&str| {
            KNOWN_TYPES.split(' ').any(|it| it == *kind)
                && (self.reader == Reader::Proconio || !kind.ends_with(['1', 's']))
        };
        let kind = declared.filter(is_usable).unwrap_or(usual).to_owned();
        self.tokens += 1;
        Type::Token(kind)
    }

    fn count(&self, expr: &Expr) -> String {
        let (operator, left, right) = match expr {
            Expr::Constant(value) => return value.to_string(),
            Expr::Name(slot) => return self.names[*slot].clone(),
            Expr::Binary(operator, left, right) => (operator, left, right),
        };
        let [left, right] = [left, right].map(|side| match **side {
            Expr::Binary(..) => format!("({})", self.count(side)),
            _ => self.count(side),
        });
        match operator {
            Operator::Add => format!("{left} + {right}"),
            Operator::Subtract => format!("{left} - {right}"),
            Operator::Multiply => format!("{left} * {right}"),
            Operator::Divide => format!("{left} / {right}"),
            Operator::Remainder => format!("{left} % {right}"),
            Operator::Power => format!("usize::pow({left}, {right} as u32)"),
            Operator::Min => format!("usize::min({left}, {right})"),
            Operator::Max => format!("usize::max({left}, {right})"),
        }
    }
}

impl Type {
    fn spelt(&self, token: fn(&str) -> String, array: fn(String, &str) -> String) -> String {
        match self {
            Type::Token(kind) => token(kind),
            Type::Tuple(parts) => format!(
                "({})",
                Vec::from_iter(parts.iter().map(|it| it.spelt(token, array))).join(", ")
            ),
            Type::Array(item, count) => array(item.spelt(token, array), count),
        }
    }

    fn in_input(&self) -> String {
        self.spelt(str::to_owned, |item, count| format!("[{item}; {count}]"))
    }

    fn in_rust(&self) -> String {
        self.spelt(|kind| kind.replace("Chars", "Vec<char>"), |item, _| format!("Vec<{item}>"))
    }

    fn value(&self) -> String {
        let token = |kind: &str| {
            if kind == "Chars" { "next().chars().collect()" } else { "next().parse().unwrap()" }
                .to_owned()
        };
        self.spelt(token, |item, count| format!("(0..{count}).map(|_| {item}).collect()"))
    }
}
