//! What a pasted statement says beyond the shape: whose it is, and which answers are right.

use anyhow::Result;
use cp_bundle::Workspace;
use cp_shape::guess::Answers;
use toml_edit::{Item, value};

use super::Member;
use crate::support::text;
use crate::verdict::referee::Comparison;

/// A sample such as `3` stands on many pages, so a match counts only from so many characters.
const FEWEST_CHARACTERS: usize = 7;

/// Each line with single spaces, and with a line break before and after.
fn plain_lines(text: &str) -> String {
    let lines =
        text.split(['\r', '\n']).map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
    lines.filter(|line| !line.is_empty()).fold("\n".to_owned(), |all, line| all + &line + "\n")
}

impl<'a> Member<'a> {
    /// The problem with the most of its title and samples on that `page`. Of equals, `usual` wins.
    pub fn on_page(
        workspace: &'a Workspace,
        page: &str,
        usual: Option<&str>,
    ) -> Option<Member<'a>> {
        let page = plain_lines(page);
        let evidence = |member: &Member| {
            let title = member.settings().ok().and_then(|settings| settings.title);
            let samples = member.problem(None).map_or(Vec::new(), |it| it.cases.sample_inputs());
            let texts = title.iter().chain(&samples).map(|text| plain_lines(text));
            let found: usize =
                texts.filter(|text| page.contains(text)).map(|text| text.trim().len()).sum();
            Some(found).filter(|&found| found >= FEWEST_CHARACTERS)
        };
        let ranked = Member::all(workspace)
            .into_iter()
            .map(|member| (evidence(&member), usual == Some(&member.name()), member));
        let (found, is_usual, member) =
            ranked.max_by_key(|&(found, is_usual, _)| (found, is_usual))?;
        (found.is_some() || is_usual).then_some(member)
    }

    /// Sets what the Output section allows, unless the user has chosen. Returns what was done.
    pub fn take_answers_from(&self, statement: &str) -> Result<Vec<String>> {
        let (answers, settings) = (Answers::in_statement(statement), self.settings()?);
        let referee = self.problem(None)?.referee;
        let has_an_opponent = referee.checker.is_some() || referee.interactor.is_some();
        let is_open = !settings.has_a_referee()
            && !has_an_opponent
            && !matches!(referee.comparison, Comparison::Float(_));
        let (manifest, mut done) = (text::path(&self.manifest()), Vec::new());
        if let Some(compare) = comparison(answers).filter(|_| is_open) {
            self.set("compare", compare.parse().map(Item::Value)?)?;
            done.push(format!("set compare = {compare} in {manifest}, as the statement allows"));
        }
        if answers.are_several && !has_an_opponent && !settings.several_answers {
            self.set("several-answers", value(true))?;
            done.push(format!(
                "any of several answers is right; `cp-judge new {} --checker` starts a checker",
                self.name()
            ));
        }
        Ok(done)
    }
}

/// The value of the setting `compare`, as it is written.
fn comparison(answers: Answers) -> Option<String> {
    Some(match (answers.absolute_error, answers.relative_error) {
        (Some(absolute), Some(relative)) => format!("{{ float = {:e} }}", absolute.min(relative)),
        (Some(error), None) => format!("{{ absolute = {error:e} }}"),
        (None, Some(error)) => format!("{{ relative = {error:e} }}"),
        (None, None) => answers.is_caseless.then_some(r#""caseless""#)?.to_owned(),
    })
}
