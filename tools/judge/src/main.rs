//! The `cp-judge` command.

fn main() -> std::process::ExitCode {
    cp_judge::main()
}
