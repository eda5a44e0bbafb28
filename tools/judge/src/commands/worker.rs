//! The process in which `--watch` and `contest` judge a problem.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::submit::{Purpose, Submission};
use super::{stress, test};
use crate::judging::report::Tally;
use crate::judging::{Judging, Options, Prepared, Scope};
use crate::project::{self, Member};
use crate::round::submit::{Failed, SubmitFile};
use crate::round::watch::{Request, Task, receive_request};
use crate::support::bundler::{atomic, digest, read_json};

pub fn run() -> Result<bool> {
    let Request { options, task, shows_notes, session } = receive_request()?;
    let (copy, purpose) = match task {
        Task::Test | Task::WarmUp => return test::once(&options, shows_notes),
        Task::Stress => return stress::on_request(&options.problems[0]),
        Task::Submit { copy, in_spite_of_failures: true } => (copy, Purpose::InSpiteOfFailures),
        Task::Submit { copy, .. } => (copy, Purpose::AfterASave),
    };
    let workspace = project::open()?;
    let member = Member::named(&workspace, &options.problems[0])?;
    member.forget_question();
    let mut submission =
        Submission::new(member, SubmitFile::of(member, &session), purpose, shows_notes);
    let Some(mut prepared) = submission.judge_and_write(copy)? else { return Ok(false) };
    if purpose == Purpose::InSpiteOfFailures {
        return Ok(true);
    }
    let has_passed = look_further(member, &mut submission, &mut prepared, &options, &session)?;
    if let Some(bundle) = prepared.solution.bundle().filter(|_| !has_passed) {
        submission.file.remind(Failed::Bundle(bundle))?;
    }
    Ok(has_passed)
}

/// Makes the next judging run the largest inputs, also if the solution has passed them before.
pub fn forget_the_largest(session: &Path) {
    let _ = fs::remove_dir_all(session.join("largest"));
}

/// The largest inputs and a short search. The user may be pasting meanwhile.
fn look_further(
    member: Member,
    submission: &mut Submission,
    prepared: &mut Prepared,
    options: &Options,
    session: &Path,
) -> Result<bool> {
    let Prepared { problem, solution, shape, .. } = &*prepared;
    let (code, shape) =
        (solution.bundle().map(|it| &it.text), shape.as_ref().map(|it| it.shape.text()));
    // A case may refute an assumption, and a checker may have been edited.
    let checker =
        member.settings()?.referee(&member.folder())?.checker.map(|it| it.program.source_text());
    let key =
        digest((code, shape, problem.cases.small_inputs(), fs::read(member.manifest())?, checker));
    let record = session.join("largest").join(format!("{key:x}"));
    fs::create_dir_all(session.join("largest"))?;
    let had_passed: Option<bool> = read_json(&record);
    let mut run_largest = |prepared: &mut Prepared| {
        atomic::replace(&record, "false")?;
        let reporter = &mut submission.reporter;
        let (workspace, tally) = (Some(member.workspace), Tally::default());
        let mut judging = Judging { options, workspace, reporter, tally, scope: Scope::Everything };
        judging.judge_largest_now(prepared)?;
        let tally = judging.tally;
        atomic::replace(
            &record,
            (!tally.has_failures() && tally.questions + tally.overflows == 0).to_string(),
        )?;
        anyhow::Ok(tally)
    };
    if let Some(had_passed) = had_passed {
        // The solution is as it was, so the brute force was saved, and the user is waiting for the search.
        let is_quiet = stress::briefly(member, prepared)?;
        return Ok(is_quiet && (had_passed || !run_largest(prepared)?.has_failures()));
    }
    let largest = run_largest(prepared)?;
    if largest.has_failures() && !largest.has_wrong_answers() {
        return Ok(false);
    }
    // A wrong answer to a largest input is hard to read, so the search looks for a small one too.
    Ok(stress::briefly(member, prepared)? && !largest.has_failures())
}
