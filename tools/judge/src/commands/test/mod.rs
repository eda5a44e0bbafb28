//! `cp-judge test`: a verdict for every case.

mod judging;
mod options;

use anyhow::Result;
use cp_bundle::Workspace;
use judging::Judging;
pub use options::Options;

use super::watch;
use crate::problem::Problem;
use crate::project::{self, Member};
use crate::report::Report;
use crate::rounds::{Order, Watchlist, submit};
use crate::solution::Solution;
use crate::text;

pub fn run(options: &Options) -> Result<bool> {
    if options.watch {
        match watch::forever(options)? {}
    }
    once(
        &Order { options: options.clone(), is_repeat: false, submit: None },
        &mut Watchlist::default(),
    )
}

/// Returns whether everything passed.
pub fn once(order: &Order, watched: &mut Watchlist) -> Result<bool> {
    let options = &order.options;
    let workspace = options.workspace()?;
    watched.add(workspace.iter().flat_map(Workspace::settings_files));
    let (skipped, members): (Vec<_>, Vec<_>) = (options.select(workspace.as_ref())?.into_iter())
        .partition(|member| member.is_some_and(|member| options.skips(&member)));

    let mut report = Report::new(options.json);
    report.has_several_problems = members.len() > 1;
    report.widths.0 = members.iter().flatten().map(|member| member.name().len()).max().unwrap_or(0);
    let mut judged = None;
    for member in &members {
        let mut judging = Judging {
            order,
            workspace: workspace.as_ref(),
            member: member.as_ref(),
            report: &mut report,
            watched,
        };
        // One broken problem must not hide the verdicts of the rest.
        match judging.judge() {
            Ok(solution) => judged = solution,
            Err(error) => {
                let name = member.map_or(Problem::unnamed().name, |member| member.name());
                eprintln!("error: {name}: {error:#}");
                report.failure(&name, None);
            }
        }
    }
    for helpers in Vec::from_iter(skipped.into_iter().flatten())
        .chunk_by(|a, b| a.binary.package.id == b.binary.package.id)
    {
        let (package, names) = (
            helpers[0].binary.package,
            Vec::from_iter(helpers.iter().map(Member::name)).join(", "),
        );
        if members.iter().flatten().any(|member| member.binary.package.id == package.id) {
            eprintln!("skipped, with no cases: {names}");
        } else {
            let folder = project::samples_folder(helpers[0].workspace, &helpers[0].name());
            eprintln!(
                "error: there are no samples for any of {names}: put NAME.in and NAME.out in {}, say",
                text::path(&folder)
            );
            report.failure(&package.name, None);
        }
    }
    report.total();

    if let (Some(target), [Some(member)]) = (order.submit, &members[..]) {
        let is_current =
            |bundle: &&cp_bundle::Bundle| report.failures() == 0 && bundle.seen.are_unchanged();
        match judged.as_ref().and_then(Solution::bundle).filter(is_current) {
            Some(bundle) => submit::write(member, bundle, target)?,
            None => submit::remind(member),
        }
    }
    Ok(report.failures() == 0)
}
