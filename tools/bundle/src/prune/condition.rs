//! Whether the compiler on this machine sees a piece of code.

use std::collections::BTreeSet;

use crate::graph::Graph;
use crate::ids::NodeId;
use crate::macros::flatten_all;
use crate::syntax::attribute::{self, comma_separated};
use crate::syntax::{Kind, Token, any_run};
use crate::tree::{Item, Tree};

/// The later ones say less about what runs here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    #[default]
    Always,
    /// Under a `cfg` that the judge's machine decides, and that is on here.
    HoldsHere,
    /// Runs only with other flags than the judge's, such as debug assertions.
    OtherFlags,
    /// Runs only on another machine, which the judge's may be.
    OtherPlatform,
    /// Third-party code for other flags, or for a machine unlike this one and the known judges.
    Unlikely,
}

/// The options that describe a machine begin with one of these.
const OF_THE_MACHINE: [&str; 9] = [
    "unix",
    "windows",
    "target_os",
    "target_family",
    "target_env",
    "target_vendor",
    "target_arch",
    "target_pointer_width",
    "target_abi",
];
/// What the known judges run on. Each may or may not have any `target_feature` beyond SSE2.
const JUDGES: [&str; 4] = [
    r#"unix target_family="unix" target_os="linux" target_vendor="unknown" target_env="gnu""#,
    r#"unix target_family="unix" target_os="linux" target_vendor="unknown" target_env="musl""#,
    r#"windows target_family="windows" target_os="windows" target_vendor="pc" target_env="msvc""#,
    r#"windows target_family="windows" target_os="windows" target_vendor="pc" target_env="gnu""#,
];
const ALL_JUDGES: &str = r#"target_arch="x86_64" target_pointer_width="64" target_abi=""
    target_feature="fxsr" target_feature="sse" target_feature="sse2""#;

/// The `cfg` options that are on here, with the judge's flags, as `name` or `name="value"`.
#[derive(Default)]
pub struct Here(pub BTreeSet<String>);

impl Here {
    /// Of code under `#[cfg(predicate)]`.
    pub fn under(&self, predicate: &[Token], is_third_party: bool) -> Condition {
        let predicate = flatten_all(predicate);
        if holds(&predicate, &|option| self.0.contains(option)) {
            Condition::HoldsHere
        } else {
            self.branching_on(&predicate, is_third_party).max(Condition::HoldsHere)
        }
    }

    /// Of code beside `cfg!(predicate)`. Whichever way that goes here, one branch is not compiled.
    pub fn branching_on(&self, predicate: &[Token], is_third_party: bool) -> Condition {
        let mut condition = Condition::Always;
        any_run(predicate, &mut |run| {
            let option = &run[0];
            if option.kind == Kind::Ident && !option.is_any(&["all", "any", "not"]) {
                let is_flag = option.is_any(&["debug_assertions", "overflow_checks"])
                    || option.is_any(&["ONLINE_JUDGE", "atcoder"])
                        && self.0.contains(option.name());
                condition = condition.max(if is_flag {
                    Condition::OtherFlags
                } else {
                    Condition::OtherPlatform
                });
            }
            false
        });
        let is_settled = || self.is_same_on_judges(&flatten_all(predicate));
        if condition != Condition::Always && is_third_party && is_settled() {
            Condition::Unlikely
        } else {
            condition
        }
    }

    fn is_same_on_judges(&self, predicate: &[Token]) -> bool {
        let here = holds(predicate, &|option| self.0.contains(option));
        JUDGES.into_iter().flat_map(|judge| [(judge, false), (judge, true)]).all(
            |(judge, has_features)| {
                here == holds(predicate, &|option| match option {
                    _ if judge
                        .split(' ')
                        .chain(ALL_JUDGES.split_whitespace())
                        .any(|known| known == option) =>
                    {
                        true
                    }
                    _ if option.starts_with("target_feature") || option == "ONLINE_JUDGE" => {
                        has_features
                    }
                    _ if OF_THE_MACHINE.iter().any(|start| option.starts_with(start)) => false,
                    _ => self.0.contains(option),
                })
            },
        )
    }

    /// A predicate that holds here and on the known judges.
    pub fn likely_machines(&self) -> String {
        let own = self
            .0
            .iter()
            .filter(|option| option.starts_with("target_arch") || option.starts_with("target_os"));
        let own = Vec::from_iter(own.map(String::as_str)).join(", ");
        let machines = format!(
            r#"any(all(target_arch="x86_64", any(target_os="linux", windows)), all({own}))"#
        );
        if self.0.contains("debug_assertions") {
            machines
        } else {
            format!("all(not(debug_assertions), {machines})")
        }
    }

    /// Of an item, by its own attributes and those of all that it stands in.
    pub fn of_item(&self, tree: &Tree, graph: &Graph, id: NodeId) -> Condition {
        let outwards = [id].into_iter().chain(tree.ancestors(id)).map(|id| &tree[id]);
        let attributes = outwards.take_while(|node| node.conditional).flat_map(|node| {
            let inner =
                matches!(node.item, Item::Module).then(|| attribute::leading(&node.braces().inner));
            attribute::leading(&node.tokens).chain(inner.into_iter().flatten())
        });
        let is_third_party = graph[tree[id].krate].is_third_party();
        let conditions = attributes
            .filter(|found| found.is("cfg"))
            .map(|found| self.under(found.arguments(), is_third_party));
        conditions.max().unwrap_or_default()
    }
}

fn holds(predicate: &[Token], is_on: &dyn Fn(&str) -> bool) -> bool {
    match predicate {
        [operator, group] if group.is("(") => {
            let mut operands = comma_separated(&group.inner).map(|operand| holds(operand, is_on));
            match operator.name() {
                "all" => operands.all(|holds| holds),
                "any" => operands.any(|holds| holds),
                _ => operands.eq([false]),
            }
        }
        _ => is_on(&String::from_iter(predicate.iter().map(|token| &*token.text))),
    }
}
