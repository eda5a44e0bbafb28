//! A bundle is made on one machine and run on another: with other flags, with the branches for
//! Windows and, if `OTHER_RUSTS` lists the `bin` folders of more toolchains, with other compilers.
//!
//! Each program in `elsewhere/` prints the same everywhere under Cargo, so its bundle must too. A
//! text with a line `// warns: WORDS` cannot be made right for Windows, and must say so.

mod support;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Trial};
use support::{Project, Ran};

const WARNED_FOLDERS: [(&str, &str); 2] = [
    ("build-script-reads-target", "the build script of lib looks at the system"),
    ("edition-fix-under-other-cfg", "nothing has checked its move from edition 2021 to 2024"),
];

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/elsewhere");
    let trials = folder.read_dir().unwrap().map(|entry| {
        let path = entry.unwrap().path();
        Trial::test(path.file_stem().unwrap().to_str().unwrap().to_owned(), move || {
            Case::at(&path).is_right_everywhere();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

struct Case {
    project: Project,
    expected: String,
    warning: Option<String>,
}

impl Case {
    fn at(path: &Path) -> Case {
        if path.is_dir() {
            let project = Project::copied_from(path);
            let warned = WARNED_FOLDERS.iter().find(|(name, _)| path.ends_with(name));
            let warning = warned.map(|&(_, words)| words.to_owned());
            return Case { expected: project.read("expected.txt"), project, warning };
        }
        let text = std::fs::read_to_string(path).unwrap();
        let project = Project::from_text(&text);
        let warning = text.lines().find_map(|line| line.strip_prefix("// warns: "));
        Case { expected: project.cargo_output(), project, warning: warning.map(str::to_owned) }
    }

    fn is_right_everywhere(&self) {
        let bundle = self.bundle(None, &[]);
        self.prints(&bundle, None, &[]);
        self.prints(&bundle, None, &["-Cdebug-assertions=off", "--cfg=ONLINE_JUDGE"]);
        if let Some(words) = &self.warning {
            return assert!(bundle.stderr.contains(words), "{}", bundle.stderr);
        }
        assert!(!bundle.stderr.contains("warning"), "{}", bundle.stderr);
        let as_on_windows = bundle.stdout.replace("(windows", "(all()").replace("(unix", "(any()");
        self.prints(&Ran { stdout: as_on_windows, ..bundle.clone() }, None, &[]);

        // A tight bundle may rely on this machine's conditions, but never on this std.
        let optimised = ["-Cdebug-assertions=off"];
        let tight = self.bundle(None, &["--minify"]);
        self.prints(&tight, None, &optimised);
        for other in other_toolchains() {
            self.prints(&bundle, Some(&other), &optimised);
            self.prints(&tight, Some(&other), &optimised);
            self.prints(&self.bundle(Some(&other), &["--minify"]), None, &optimised);
        }
    }

    fn bundle(&self, toolchain: Option<&Path>, flags: &[&str]) -> Ran {
        let mut bundler = Command::new(env!("CARGO_BIN_EXE_cp-bundle"));
        if let Some(toolchain) = toolchain {
            let path = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap()));
            let path = env::join_paths([toolchain.to_owned()].into_iter().chain(path)).unwrap();
            bundler.env("PATH", path).env_remove("CARGO");
        }
        let bundle = self.project.run(bundler.args(flags)).succeeded();
        assert!(bundle.stderr.contains("same code"), "{toolchain:?}: {}", bundle.stderr);
        bundle
    }

    fn prints(&self, bundle: &Ran, toolchain: Option<&Path>, flags: &[&str]) {
        let edition = if bundle.stderr.contains("edition 2024,") { "2024" } else { "2021" };
        self.project.write("Main.rs", &bundle.stdout);
        let mut rustc =
            Command::new(toolchain.map_or("rustc".into(), |folder| folder.join("rustc")));
        rustc.args(flags).args(["--edition", edition, "Main.rs"]);
        rustc.envs(flags.contains(&"--cfg=ONLINE_JUDGE").then_some(("ONLINE_JUDGE", "1")));
        self.project.run(&mut rustc).succeeded();
        let ran = self.project.run(&mut Command::new(self.project.path("Main"))).succeeded();
        assert_eq!(ran.stdout, self.expected, "{toolchain:?} {flags:?}");
    }
}

fn other_toolchains() -> Vec<PathBuf> {
    env::var_os("OTHER_RUSTS").map_or(Vec::new(), |list| env::split_paths(&list).collect())
}
