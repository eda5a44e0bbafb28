//! Handing `submit.rs` to the user's browser, or to their own command. We log in nowhere.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use url::Url;

use crate::project::{self, Member};
use crate::run::program::Program;
use crate::support::text;

/// Where a problem's bundle goes.
pub enum Destination {
    Command(Program),
    Form(Url),
    /// The problem has no address on the web.
    Unknown,
}

impl Destination {
    /// `file` must be absolute.
    pub fn of(member: &Member, file: &Path) -> Result<Destination> {
        let settings = member.settings()?;
        let address =
            settings.url.as_deref().or(member.binary.in_cargo_compete().and_then(|it| it.url));
        let is_on_the_web = |url: &Url| matches!(url.scheme(), "http" | "https");
        let page = address.and_then(|address| Url::parse(address).ok()).filter(is_on_the_web);
        let own = settings.submit.as_deref().map(|line| (line, member.folder()));
        let shared = project::shared_setting(member.workspace, "submit")?;
        let Some((line, folder)) =
            own.or(shared.map(|line| (line, project::root(member.workspace).to_owned())))
        else {
            return Ok(page.map_or(Destination::Unknown, |page| Destination::Form(form_of(page))));
        };
        // An address such as `--help` would be an option to the command.
        ensure!(
            page.is_some() || !line.contains("{url}"),
            "the command `submit` needs the setting `url`, with an http or https address"
        );
        // The line is cut into words first, so that nothing in a value can start another.
        let fill_in = |word: &str| {
            let pieces =
                word.split("{url}").map(|piece| piece.replace("{file}", &file.to_string_lossy()));
            Vec::from_iter(pieces).join(address.unwrap_or_default())
        };
        Ok(Destination::Command(Program::from_setting(line, &folder)?.with_words(fill_in)))
    }

    /// Returns what to tell the user.
    pub fn hand_over(&self) -> Result<Option<String>> {
        match self {
            Destination::Command(program) => {
                let name = program.name();
                let status =
                    program.command().status().with_context(|| format!("cannot run {name:?}"))?;
                ensure!(status.success(), "{} has failed ({status})", text::visible(name));
                Ok(None)
            }
            Destination::Form(form) => {
                let opened = match std::env::var("BROWSER").ok().filter(|it| !it.is_empty()) {
                    Some(browser) => open::with_detached(form.as_str(), browser),
                    None => open::that_detached(form.as_str()),
                };
                let start = if opened.is_ok() {
                    "paste it at"
                } else {
                    "no browser could be opened; paste it at"
                };
                Ok(Some(format!("{start} {form}")))
            }
            Destination::Unknown => Ok(Some(
                "the problem has no `url` setting, so open the judge's form yourself".to_owned(),
            )),
        }
    }
}

/// Where a judge has no form of its own for a problem, that is the problem's page.
fn form_of(page: Url) -> Url {
    let site = page.host_str().unwrap_or_default();
    let is_at = |name: &str| site == name || site.ends_with(&format!(".{name}"));
    let steps = Vec::from_iter(page.path().split('/').filter(|step| !step.is_empty()));
    let form = match steps[..] {
        ["contests", contest, "tasks", task] if is_at("atcoder.jp") => {
            format!("/contests/{contest}/submit?taskScreenName={task}")
        }
        ["problemset", "problem", contest, index] if is_at("codeforces.com") => {
            format!("/problemset/submit/{contest}/{index}")
        }
        [ref contest @ .., "problem", index] if is_at("codeforces.com") && !contest.is_empty() => {
            format!("/{}/submit/{index}", contest.join("/"))
        }
        ["problemset", "task", task] if is_at("cses.fi") => format!("/problemset/submit/{task}/"),
        _ => return page,
    };
    page.join(&form).unwrap_or(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_judge_has_its_form() {
        for (site, page, form) in [
            (
                "atcoder.jp",
                "contests/abc9/tasks/abc9_c?lang=en",
                "contests/abc9/submit?taskScreenName=abc9_c",
            ),
            ("codeforces.com", "contest/17/problem/B", "contest/17/submit/B"),
            ("m1.codeforces.com", "group/x/contest/5/problem/A1", "group/x/contest/5/submit/A1"),
            ("codeforces.com", "problemset/problem/17/B", "problemset/submit/17/B"),
            ("cses.fi", "problemset/task/1192/", "problemset/submit/1192/"),
            ("notcodeforces.com", "contest/17/problem/B", "contest/17/problem/B"),
        ] {
            let address = |path| Url::parse(&format!("https://{site}/{path}")).unwrap();
            assert_eq!(form_of(address(page)), address(form));
        }
    }
}
