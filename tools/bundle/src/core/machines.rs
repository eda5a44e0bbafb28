//! This machine and the ones that the judge may have, as the `cfg` options that hold on each.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Options, each as `name` or `name="value"`.
pub type CfgSet = BTreeSet<String>;

/// A system that a judge runs on, with an x86-64 processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum System {
    Linux,
    Windows,
}

const X86_64: &str = r#"target_arch="x86_64" target_pointer_width="64" target_abi=""
    target_feature="fxsr" target_feature="sse" target_feature="sse2""#;
const LINUX: &str = r#"unix target_family="unix" target_os="linux" target_vendor="unknown""#;
const WINDOWS: &str = r#"windows target_family="windows" target_os="windows" target_vendor="pc""#;

impl System {
    /// Its usual target, as Cargo's `--target` takes it.
    pub fn target(self) -> String {
        let [(usual, _), _] = self.targets();
        usual
    }

    /// Whether a compiler for `host` builds for this system.
    pub fn is(self, host: &str) -> bool {
        self.is_the_os_of(host) && host.starts_with("x86_64-")
    }

    fn is_the_os_of(self, host: &str) -> bool {
        host.contains(match self {
            System::Linux => "-linux",
            System::Windows => "-windows",
        })
    }

    /// A `cfg` predicate that holds on this system, and not on `host`, which is another.
    pub fn told_from(self, host: &str) -> String {
        let os = match self {
            System::Linux => r#"target_os = "linux""#,
            System::Windows => "windows",
        };
        match self.is_the_os_of(host) {
            true => format!(r#"all({os}, target_arch = "x86_64")"#),
            false => os.to_owned(),
        }
    }

    /// Its target with each usual C library, and the options that describe that target.
    fn targets(self) -> [(String, CfgSet); 2] {
        let (start, options, libraries) = match self {
            System::Linux => ("x86_64-unknown-linux", LINUX, ["gnu", "musl"]),
            System::Windows => ("x86_64-pc-windows", WINDOWS, ["msvc", "gnu"]),
        };
        libraries.map(|library| {
            let options = format!("{X86_64} {options} target_env={library:?}");
            (format!("{start}-{library}"), options.split_whitespace().map(str::to_owned).collect())
        })
    }
}

#[derive(Clone, Default)]
pub struct Machine {
    /// As in `x86_64-pc-windows-msvc`.
    pub target: String,
    pub cfgs: CfgSet,
}

#[derive(Default)]
pub struct Machines {
    /// This machine, with the judge's flags.
    pub here: Machine,
    pub judges: Vec<Machine>,
}

impl Machines {
    /// A judge whose system is not known may also have flags that we do not know.
    pub fn new(here: Machine, systems: &[System]) -> Machines {
        let has_same_processor = here.cfgs.contains(r#"target_arch="x86_64""#);
        let carries_over = |option: &&String| match option.split('=').next().unwrap_or_default() {
            "target_feature" => has_same_processor,
            "target_endian" | "target_has_atomic" => true,
            name => !name.starts_with("target_") && name != "unix" && name != "windows",
        };
        let mut judges = Vec::new();
        for (target, mut cfgs) in systems.iter().flat_map(|system| system.targets()) {
            cfgs.extend(here.cfgs.iter().filter(carries_over).cloned());
            judges.push(Machine { target: target.clone(), cfgs: cfgs.clone() });
            if systems.len() > 1 {
                cfgs.insert("ONLINE_JUDGE".to_owned());
                judges.push(Machine { target, cfgs });
            }
        }
        Machines { here, judges }
    }

    /// Whether the judge may have another system or processor than this machine.
    pub fn may_differ(&self) -> bool {
        self.judges.iter().any(|judge| judge.platform() != self.here.platform())
    }

    /// A `cfg` predicate that holds on just these platforms, with these debug assertions.
    pub fn predicate(&self) -> String {
        let platforms = self.judges.iter().chain([&self.here]).map(Machine::platform);
        let platforms = Vec::from_iter(BTreeSet::from_iter(platforms)).join(", ");
        if self.here.cfgs.contains("debug_assertions") {
            format!("any({platforms})")
        } else {
            format!("all(not(debug_assertions), any({platforms}))")
        }
    }
}

impl Machine {
    fn platform(&self) -> String {
        let is_basic =
            |option: &&str| option.starts_with("target_arch") || option.starts_with("target_os");
        let options = Vec::from_iter(self.cfgs.iter().map(String::as_str).filter(is_basic));
        format!("all({})", options.join(", "))
    }
}
