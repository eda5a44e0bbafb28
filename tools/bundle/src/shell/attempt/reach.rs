//! Which crates an attempt takes the trouble to build and to read.
//!
//! A contest template may list sixty dependencies. A large library of the user's may depend on
//! rand, and so on libc and zerocopy, which take seconds to read. So we start with few crates, and
//! take more when an attempt shows that it needs them.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};

use crate::core::graph::Graph;
use crate::core::ids::CrateId;
use crate::core::limits::Excessive;
use crate::core::load::{load, unnamed};
use crate::core::prune::{Analysis, runaway_macro};
use crate::core::settle::Environment;
use crate::core::syntax::{Sources, any_run, lex_alone};
use crate::shell::disk::{Disk, canonical};
use crate::shell::reference::DoesNotCompile;
use crate::shell::request::Request;
use crate::shell::rustc::cfgs_in;

#[derive(Clone)]
pub struct Reach {
    /// A dependency is built only if its name is among these words.
    pub named: HashSet<String>,
    /// A dependency that only the judge's system has is read only if its name is among these.
    pub foreign: BTreeSet<String>,
    /// The published dependencies of these packages are read. `None` stands for all packages.
    users: Option<HashSet<String>>,
}

/// What an attempt has found that it needs.
pub enum Wider {
    /// A macro or generated code names these dependencies.
    Named(HashSet<String>),
    /// The bundle names these dependencies of the judge's system.
    Foreign(BTreeSet<String>),
    /// Code of these packages stays in the bundle.
    Users(HashSet<String>),
    /// The bundle is not right, and an unread crate may be the cause.
    Everything,
}

impl Reach {
    pub fn least(request: &Request, disk: &Disk) -> Result<Reach> {
        // Only the comparison would tell that an unread crate matters.
        let users = (!request.options.no_check).then(HashSet::new);
        Ok(Reach { named: words_of_own_crates(request, disk)?, foreign: BTreeSet::new(), users })
    }

    pub fn widen(&mut self, wider: Wider) {
        match (wider, &mut self.users) {
            (Wider::Named(more), _) => self.named.extend(more),
            (Wider::Foreign(more), _) => self.foreign.extend(more),
            (Wider::Users(more), Some(users)) => users.extend(more),
            (Wider::Users(_) | Wider::Everything, users) => *users = None,
        }
    }

    pub fn unread(&self, graph: &Graph) -> BTreeSet<CrateId> {
        let is_user = |&id: &CrateId| {
            id == CrateId::SOLUTION
                || self.users.as_ref().is_none_or(|users| users.contains(&graph[id].package.id))
        };
        graph.published_apart_from_those_of(graph.ids().filter(is_user))
    }
}

impl Wider {
    /// The `dropped` dependencies that rustc has missed, if that is what `error` is about.
    pub fn to_mend(error: &anyhow::Error, dropped: &BTreeSet<String>) -> Option<Wider> {
        let mut missed = error.downcast_ref::<DoesNotCompile>()?.unresolved.clone();
        missed.retain(|name| dropped.contains(name));
        (!missed.is_empty()).then_some(Wider::Named(missed))
    }

    /// The `foreign` dependencies that the code of a bundle names.
    pub fn for_text(bundle: &str, foreign: &BTreeSet<String>) -> Option<Wider> {
        let mut named = foreign.clone();
        named.retain(|name| bundle.contains(name));
        let tokens = if named.is_empty() { return None } else { lex_alone(bundle)? };
        named.retain(|name| any_run(&tokens, &mut |run| run[0].is(name)));
        (!named.is_empty()).then_some(Wider::Foreign(named))
    }

    /// The packages with code that stays, if one of them depends on an `unread` crate.
    pub fn for_live_code(analysis: &Analysis, unread: &BTreeSet<CrateId>) -> Option<Wider> {
        if unread.is_empty() {
            return None;
        }
        let (tree, graph) = (analysis.tree, analysis.graph);
        let live = analysis.live(&analysis.first_plan());
        let users =
            BTreeSet::from_iter(tree.ids().filter(|&id| live.has(id)).map(|id| tree[id].krate));
        let spare = graph.published_apart_from_those_of(users.iter().copied());
        let packages = users.into_iter().map(|id| graph[id].package.id.clone());
        (!unread.is_subset(&spare)).then(|| Wider::Users(packages.collect()))
    }
}

/// This reads the workspace's own crates before rustc sees them, since it may hang or crash on what
/// is past our limits.
fn words_of_own_crates(request: &Request, disk: &Disk) -> Result<HashSet<String>> {
    let graph = &request.resolved.graph;
    let (root, no_edits) = (canonical(request.workspace.root()), Default::default());
    let mut environment = Environment::new(graph, cfgs_in(&request.judge.flags));
    let mut sources = Sources::new(&root, disk, &no_edits);
    let is_own = |id: CrateId| !graph[id].is_third_party();
    match load(&mut environment, &mut sources, &Default::default(), is_own) {
        Ok(tree) => match runaway_macro(&tree, graph) {
            Some((at, excess)) => bail!("{}: {excess}", sources.place(at)),
            None => Ok(unnamed::words(&tree, graph)),
        },
        Err(error) if error.is::<Excessive>() => Err(error),
        // Any other error is for rustc to word, or goes away once build scripts have run.
        Err(_) => {
            Ok(graph.crates.iter().flat_map(|krate| krate.dependencies.keys().cloned()).collect())
        }
    }
}
