//! Following a solution from `main`, through its loops, branches and calls, to what it reads.

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr as Rust, Lit, Pat, RangeLimits, Token};

use super::declarations::Variables;
use super::draft::{Arm, Draft, FieldKind, Repeat, Step};
use super::functions::{Functions, last_name};
use crate::expr::{Expr, Operator, Slot};

/// A function that reads and calls itself would be followed for ever.
const MOST_CALLS: usize = 64;

pub fn draft(source: &str) -> Result<Draft, String> {
    let file = syn::parse_file(source).map_err(|error| located(&error))?;
    let functions = Functions::of(&file);
    let main = functions.reader("main").ok_or("the solution does not read with `input!`")?;
    let mut follower = Follower {
        functions: &functions,
        variables: Variables::default(),
        steps: Vec::new(),
        calls: 0,
        error: None,
    };
    file.items.iter().for_each(|item| follower.visit_item(item));
    follower.visit_block(main.body);
    match follower.error {
        Some(error) => Err(located(&error)),
        None if follower.steps.is_empty() => Err("no `input!` is reached from `main`".to_owned()),
        None => Ok(Draft::new(follower.steps, follower.variables.fields)),
    }
}

fn located(error: &syn::Error) -> String {
    format!("on line {} of the solution, {error}", error.span().start().line)
}

struct Follower<'a> {
    functions: &'a Functions<'a>,
    variables: Variables,
    /// Those of the innermost loop or branch.
    steps: Vec<Step>,
    calls: usize,
    /// The first reason to give up.
    error: Option<syn::Error>,
}

impl Follower<'_> {
    fn give_up(&mut self, at: &impl Spanned, why: &str) {
        self.error.get_or_insert_with(|| syn::Error::new(at.span(), why));
    }

    fn add(&mut self, steps: syn::Result<Vec<Step>>) {
        match steps {
            Ok(steps) => self.steps.extend(steps),
            Err(error) => drop(self.error.get_or_insert(error)),
        }
    }

    /// What is read inside a loop or a branch.
    fn inner(&mut self, visit: impl FnOnce(&mut Self)) -> Vec<Step> {
        let (outer, known) = (std::mem::take(&mut self.steps), self.variables.known.clone());
        visit(self);
        self.variables.known = known;
        std::mem::replace(&mut self.steps, outer)
    }

    fn repeat(&mut self, over: &Rust, body: impl FnOnce(&mut Self)) {
        self.visit_expr(over);
        let (count, body) = (self.rounds(over), self.inner(body));
        match count {
            _ if body.is_empty() => {}
            Some(count) => self.steps.push(Step::Repeat(Repeat::new(count, body))),
            None => self.give_up(over, "input is read in a loop whose length is not known"),
        }
    }

    /// The length of `0..n`, `1..=q`, `(0..n).rev()` or `&rows`.
    fn rounds(&self, over: &Rust) -> Option<Expr> {
        match over {
            Rust::Paren(syn::ExprParen { expr, .. })
            | Rust::Reference(syn::ExprReference { expr, .. }) => self.rounds(expr),
            Rust::MethodCall(call) => {
                let keeps_length = ["rev", "iter", "iter_mut", "into_iter", "enumerate", "map"];
                keeps_length
                    .iter()
                    .any(|name| call.method == name)
                    .then(|| self.rounds(&call.receiver))?
            }
            Rust::Path(array) => {
                self.variables.known.get(&format!("{}.len()", last_name(&array.path))).cloned()
            }
            Rust::Range(range) => {
                let end = self.variables.value(range.end.as_ref()?)?;
                let start = self.variables.value(range.start.as_ref()?)?.value(&[])?;
                Some(match start - i128::from(matches!(range.limits, RangeLimits::Closed(_))) {
                    0 => end,
                    less => Expr::binary(Operator::Subtract, end, Expr::Constant(less)),
                })
            }
            _ => None,
        }
    }

    fn call<'b>(&mut self, name: &syn::Ident, arguments: impl Iterator<Item = &'b Rust>) {
        let Some(function) = self.functions.reader(&name.to_string()) else { return };
        self.calls += 1;
        if self.calls > MOST_CALLS {
            return self.give_up(name, "input is read in too many calls");
        }
        let values: Vec<_> = arguments.map(|argument| self.variables.value(argument)).collect();
        let known = self.variables.known.clone();
        let parameters = function.signature.inputs.iter().filter_map(|input| match input {
            syn::FnArg::Typed(typed) => Some(&*typed.pat),
            syn::FnArg::Receiver(_) => None,
        });
        parameters.zip(values).for_each(|(pattern, value)| self.variables.bind(pattern, value));
        self.visit_block(function.body);
        self.variables.known = known;
    }

    /// The field that `expr` is, if it was read in this very loop or branch.
    fn selector(&self, expr: &Rust) -> Option<Slot> {
        let slot = *self.variables.value(expr)?.names().first()?;
        self.steps.iter().any(|step| matches!(step, Step::Read(it) if *it == slot)).then_some(slot)
    }

    /// The token in the input that makes the field equal to `literal`.
    fn token(&self, on: Slot, literal: &Lit) -> Option<String> {
        let shift = i128::from(self.variables.fields[on].kind == FieldKind::Ordinal);
        match literal {
            Lit::Int(integer) => Some((integer.base10_parse::<i128>().ok()? + shift).to_string()),
            Lit::Char(letter) => Some(letter.value().to_string()),
            Lit::Str(word) => Some(word.value()),
            _ => None,
        }
    }

    /// The tokens that `pattern` matches: none for a catch-all.
    fn tokens(&self, on: Slot, pattern: &Pat) -> Option<Vec<String>> {
        match pattern {
            Pat::Lit(literal) => Some(vec![self.token(on, &literal.lit)?]),
            Pat::Or(or) => Some(
                or.cases.iter().map(|it| self.tokens(on, it)).collect::<Option<Vec<_>>>()?.concat(),
            ),
            Pat::Wild(_) | Pat::Ident(_) => Some(Vec::new()),
            _ => None,
        }
    }

    /// `kind == 1`
    fn comparison(&self, condition: &Rust) -> Option<(Slot, String)> {
        let Rust::Binary(syn::ExprBinary { left, op: BinOp::Eq(_), right, .. }) = condition else {
            return None;
        };
        let (on, Rust::Lit(literal)) = (self.selector(left)?, &**right) else { return None };
        Some((on, self.token(on, &literal.lit)?))
    }

    fn arm(&mut self, tokens: Vec<String>, body: impl FnOnce(&mut Self)) -> Arm {
        Arm { takes_the_rest: tokens.is_empty(), tokens, steps: self.inner(body) }
    }

    /// Two `if`s in a row on one field are one branch.
    fn branch(&mut self, on: Slot, mut arms: Vec<Arm>) {
        match self.steps.last_mut() {
            Some(Step::Branch { on: earlier, arms: earlier_arms }) if *earlier == on => {
                earlier_arms.retain(|arm| !(arm.takes_the_rest && arm.steps.is_empty()));
                earlier_arms.append(&mut arms);
            }
            _ => self.steps.push(Step::Branch { on, arms }),
        }
    }

    fn follow_if(&mut self, mut link: &syn::ExprIf) -> Option<()> {
        let (on, mut arms) = (self.comparison(&link.cond)?.0, Vec::new());
        loop {
            let (_, token) = self.comparison(&link.cond).filter(|(field, _)| *field == on)?;
            arms.push(self.arm(vec![token], |it| it.visit_block(&link.then_branch)));
            match link.else_branch.as_ref().map(|(_, rest)| &**rest) {
                Some(Rust::If(next))
                    if self.comparison(&next.cond).is_some_and(|it| it.0 == on) =>
                {
                    link = next
                }
                rest => {
                    arms.push(self.arm(Vec::new(), |it| {
                        rest.into_iter().for_each(|rest| it.visit_expr(rest))
                    }));
                    self.branch(on, arms);
                    return Some(());
                }
            }
        }
    }

    fn follow_match(&mut self, choice: &syn::ExprMatch) -> Option<()> {
        let before = self.steps.len();
        self.visit_expr(&choice.expr);
        let on = match (&*choice.expr, &self.steps[before..]) {
            (Rust::Macro(_), &[Step::Read(just_read)]) => just_read,
            _ => self.selector(&choice.expr)?,
        };
        let mut arms = Vec::new();
        for arm in &choice.arms {
            arms.push(self.arm(self.tokens(on, &arm.pat)?, |it| it.visit_expr(&arm.body)));
        }
        self.branch(on, arms);
        Some(())
    }
}

impl<'ast> Visit<'ast> for Follower<'_> {
    /// A function is followed where it is called, not where it stands.
    fn visit_item(&mut self, item: &'ast syn::Item) {
        if let syn::Item::Const(constant) = item
            && let Some(value) = self.variables.value(&constant.expr)
        {
            self.variables.known.insert(constant.ident.to_string(), value);
        }
    }

    fn visit_local(&mut self, local: &'ast syn::Local) {
        let Some(value) = local.init.as_ref().map(|init| &*init.expr) else { return };
        match value {
            Rust::Macro(call) if last_name(&call.mac.path) == "read_value" => {
                let steps = self.variables.read_value(&call.mac, Some(&local.pat));
                self.add(steps);
            }
            Rust::Closure(_) if self.functions.reads(value) => {
                self.give_up(value, "a closure reads input")
            }
            _ => {
                self.visit_expr(value);
                self.variables.bind(&local.pat, self.variables.value(value));
            }
        }
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let steps = match last_name(&call.path).as_str() {
            "input" => self.variables.input(call),
            "read_value" => self.variables.read_value(call, None),
            "input_interactive" => return self.give_up(call, "the problem is interactive"),
            // As in `println!("{}", solve())`.
            _ => {
                let arguments =
                    call.parse_body_with(Punctuated::<Rust, Token![,]>::parse_terminated);
                return arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
            }
        };
        self.add(steps);
    }

    fn visit_expr(&mut self, expr: &'ast Rust) {
        if !self.functions.reads(expr) {
            return;
        }
        let followed = match expr {
            Rust::If(link) if !self.functions.reads(&link.cond) => self.follow_if(link),
            Rust::Match(choice)
                if choice.arms.iter().any(|arm| self.functions.reads(&arm.body)) =>
            {
                self.follow_match(choice)
            }
            Rust::While(_) | Rust::Loop(_) => {
                return self.give_up(expr, "input is read in a loop whose length is not known");
            }
            _ => return visit::visit_expr(self, expr),
        };
        if followed.is_none() {
            self.give_up(expr, "what is read depends on more than the kind of a query");
        }
    }

    fn visit_expr_for_loop(&mut self, each: &'ast syn::ExprForLoop) {
        self.repeat(&each.expr, |it| {
            it.variables.bind(&each.pat, None);
            it.visit_block(&each.body);
        });
    }

    fn visit_expr_call(&mut self, call: &'ast syn::ExprCall) {
        call.args.iter().for_each(|argument| self.visit_expr(argument));
        if let Rust::Path(path) = &*call.func
            && let Some(last) = path.path.segments.last()
        {
            self.call(&last.ident, call.args.iter());
        }
    }

    fn visit_expr_method_call(&mut self, call: &'ast syn::ExprMethodCall) {
        if ["map", "for_each", "filter_map"].iter().any(|name| call.method == name) {
            return self.repeat(&call.receiver, |it| {
                call.args.iter().for_each(|body| it.visit_expr(body))
            });
        }
        visit::visit_expr_method_call(self, call);
        self.call(&call.method, call.args.iter());
    }

    /// A function that is handed on, as in `spawn(solve)`.
    fn visit_expr_path(&mut self, path: &'ast syn::ExprPath) {
        if let Some(last) = path.path.segments.last()
            && !self.variables.known.contains_key(&last.ident.to_string())
        {
            self.call(&last.ident, std::iter::empty());
        }
    }
}
