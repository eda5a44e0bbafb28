//! Making a solution ready to run. Nothing is reused unless all that it was made from is the same.

use std::env::consts::EXE_SUFFIX;

use std::fs;
use std::process::Command;

use crate::support::bundler::spinner;
use crate::support::bundler::{Progress, Request, Scratch, ToolFailure};
use crate::support::watchlist;
use anyhow::{Context, Result, anyhow, ensure};

use super::programs::make_runnable;
use super::{Member, cargo};
use crate::run::program::Program;
use crate::run::system::stack_link_flags;
use crate::subject::solution::{Origin, Solution};
use crate::support::text;

const OWN_STACK: &str = include_str!("../../injected/own_stack.rs");
/// Enough for a compiler to have written its files.
const ROOM_TO_COMPILE: u64 = 8 << 20;

/// Which program stands for a problem's solution.
#[derive(Clone, Copy)]
pub enum Build<'a> {
    /// The user's `--run`.
    Command(&'a Program),
    /// The bundle, compiled as this judge would, or else as the problem's own would.
    Bundle { judge: Option<&'a str> },
    /// The bundle for the problem's own judge, to be run here and not to be submitted.
    BundleToScore,
    /// Cargo's debug build, which is the quickest to get.
    Debug,
    /// The same for an editor to start, which will not give it the judge's stack.
    DebugWithItsOwnStack,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The fault is the solution's own.
    #[error("{0}")]
    DoesNotCompile(String),
    #[error(transparent)]
    Other(#[from] anyhow::Error),
}

impl<'a> Build<'a> {
    pub fn of(run: Option<&'a Program>, is_debug: bool, judge: Option<&'a str>) -> Build<'a> {
        match run {
            Some(program) => Build::Command(program),
            None if is_debug => Build::Debug,
            None => Build::Bundle { judge },
        }
    }

    pub fn solution(self, member: Option<Member>, stack_kib: u64) -> Result<Solution, BuildError> {
        let workspace = member.map(|member| member.workspace);
        let member = || member.context("name the problem, or run this in its folder");
        match self {
            Build::Command(program) => {
                let mut solution = Solution::new(program.clone(), Origin::Command);
                let built =
                    make_runnable(&mut solution.program, workspace, &cargo::Profile::Release)?;
                (solution.source, solution.scratch) =
                    (program.source_text(), built.map(|it| it.scratch));
                Ok(solution)
            }
            Build::Bundle { judge } => member()?.bundled(judge, false, stack_kib),
            Build::BundleToScore => member()?.bundled(None, true, stack_kib),
            Build::Debug => member()?.built_by_cargo(stack_kib, Vec::new()),
            Build::DebugWithItsOwnStack => {
                member()?.built_by_cargo(stack_kib, member()?.flags_for_a_stack(stack_kib)?)
            }
        }
    }
}

impl Member<'_> {
    fn bundled(
        &self,
        judge: Option<&str>,
        runs_only_here: bool,
        stack_kib: u64,
    ) -> Result<Solution, BuildError> {
        let variables = self.binary.judge(self.workspace, judge)?.env().clone();
        let mut options = cp_bundle::Options::default();
        options.judge = judge.map(str::to_owned);
        let mut request = Request::new(self.workspace, self.binary, &options)?;
        (request.minifies_to_fit, request.takes_what_differs) = (true, true);
        request.runs_only_here = runs_only_here;
        watchlist::add(request.settings_files());
        // Until it is known which files the build reads, it may be any of these.
        let folders = Vec::from_iter(request.local_packages().map(|(_, folder)| folder.clone()));
        watchlist::suspect(&folders, cargo::other_sources(self.workspace, self.binary));

        let scratch = Scratch::inside(&super::cache(self.workspace))?;
        let copy = scratch.join(format!("solution{EXE_SUFFIX}"));
        let link_flags = stack_link_flags(stack_kib, self.workspace.host());
        let flags = [&link_flags[..], &["-Cstrip=symbols".to_owned()]].concat();
        let spinner = spinner(&format!("bundling and compiling {}", self.name()));
        request.progress = Progress::on(&spinner);
        let bundle =
            request.bundle_and_compile(&copy, &flags).map_err(|error| self.blame(error))?;
        watchlist::settle(bundle.seen.paths().cloned(), bundle.seen.changed());
        let program = Program::at(&copy).with_variables(&variables);
        Ok(self.ready(program, Origin::Bundle { bundle: Box::new(bundle), link_flags }, scratch))
    }

    /// Linux is the one system whose linker has no say in the stack, so there the program gets code for that.
    fn flags_for_a_stack(&self, stack_kib: u64) -> Result<Vec<String>> {
        if !cfg!(target_os = "linux") {
            return Ok(Vec::new());
        }
        let (source, object) = (
            self.cache().join("own_stack.rs"),
            self.cache().join(format!("own_stack-{stack_kib}.o")),
        );
        // The workspace may pin a Rust before 1.82, which knows only the older spellings.
        let source_text = OWN_STACK
            .replace("unsafe extern", "extern")
            .replace("unsafe(no_mangle)", "no_mangle")
            .replace("256 << 20", &format!("{stack_kib} << 10"));
        fs::create_dir_all(self.cache())?;
        fs::write(&source, source_text)?;
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2021", "--crate-type=lib", "--emit=obj", "-O", "-Awarnings"]);
        let built =
            rustc.arg(source).arg("-o").arg(&object).output().context("cannot run rustc")?;
        ensure!(
            built.status.success(),
            "cannot give it the judge's stack\n{}",
            String::from_utf8_lossy(&built.stderr)
        );
        Ok(vec![
            format!("-Clink-arg={}", object.display()),
            "-Clink-arg=-Wl,--wrap=main".to_owned(),
        ])
    }

    fn built_by_cargo(&self, stack_kib: u64, flags: Vec<String>) -> Result<Solution, BuildError> {
        let profile = cargo::Profile::Debug(
            [stack_link_flags(stack_kib, self.workspace.host()), flags].concat(),
        );
        let built = cargo::build(self.workspace, self.binary, &profile)
            .map_err(|error| self.blame(error))?;
        let origin =
            Origin::Cargo { root: super::root(self.workspace).to_owned(), package: self.folder() };
        let judge = self.binary.judge(self.workspace, None).ok();
        let variables = judge.map(|judge| judge.env().clone()).unwrap_or_default();
        Ok(self.ready(
            Program::at(&built.program).with_variables(&variables),
            origin,
            built.scratch,
        ))
    }

    fn ready(&self, program: Program, origin: Origin, scratch: Scratch) -> Solution {
        let mut solution = Solution::new(program, origin);
        (solution.source, solution.scratch) =
            (fs::read_to_string(self.source()).unwrap_or_default(), Some(scratch));
        solution
    }

    /// A compiler on a full disk fails in many ways, few of which say so. So we look too.
    fn blame(&self, error: anyhow::Error) -> BuildError {
        for folder in [super::cache(self.workspace), std::env::temp_dir()] {
            if fs4::available_space(&folder).is_ok_and(|bytes| bytes < ROOM_TO_COMPILE) {
                return anyhow!("the disk that holds {} is full", text::path(&folder)).into();
            }
        }
        let is_the_machines =
            error.is::<ToolFailure>() || error.chain().any(|cause| cause.is::<std::io::Error>());
        if is_disk_full(&error) || is_the_machines {
            return error.into();
        }
        BuildError::DoesNotCompile(format!("{error:#}"))
    }
}

fn is_disk_full(error: &anyhow::Error) -> bool {
    use std::io::ErrorKind::{QuotaExceeded, StorageFull};
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    causes.any(|cause| matches!(cause.kind(), StorageFull | QuotaExceeded))
        || format!("{error:#}").contains("No space left on device")
}
