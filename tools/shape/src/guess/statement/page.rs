//! From a pasted page to the sentences that describe the input, in one plain notation.

use unicode_normalization::UnicodeNormalization;

use super::language::Language;
use super::lex::Flattening;
use super::spelling;
use super::twins::{has_twins, without_twins};

/// The two sections together. Real ones have a tenth of that.
const MOST_SECTION_BYTES: usize = 24 << 10;
/// Of the story and of the output section, no more than this is read.
const MOST_OTHER_BYTES: usize = 8 << 10;
const MOST_HEADING_CHARACTERS: usize = 20;
const MOST_SENTENCE_BYTES: usize = 1500;
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// What has typeset the page's formulas.
#[derive(Clone, Copy)]
enum Renderer {
    Katex {
        has_twins: bool,
    },
    MathJax,
    /// They are still TeX.
    None,
}

/// The sentences of each section.
pub struct Page {
    pub story: Vec<String>,
    pub input: Vec<String>,
    pub constraints: Vec<String>,
    pub output: Vec<String>,
    pub has_headings: bool,
    pub flattening: Option<Flattening>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Story,
    Input,
    Constraints,
    Output,
    Other,
}

impl Page {
    pub fn read(text: &str) -> Result<Page, String> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let sections = sections(&text);
        let first = |wanted| sections.iter().find(|(it, _)| *it == wanted).map(|(_, text)| *text);
        let (input, constraints) = (first(Section::Input), first(Section::Constraints));
        let has_headings = input.is_some() || constraints.is_some();
        let main =
            [input.unwrap_or(if has_headings { "" } else { &text }), constraints.unwrap_or("")];
        if main.concat().len() > MOST_SECTION_BYTES {
            return Err(format!(
                "its input and constraints have over {} KiB; paste only those",
                MOST_SECTION_BYTES >> 10
            ));
        }
        let [story, output] = [Section::Story, Section::Output].map(|section| {
            let text = first(section).filter(|_| has_headings).unwrap_or("");
            &text[..text.floor_char_boundary(MOST_OTHER_BYTES)]
        });
        let has_any = |list| Language::list(list).any(|it| text.contains(it));
        let is_katex = text.contains(ZERO_WIDTH_SPACE) || has_any("signs of KaTeX");
        let renderer = match () {
            () if text.matches('$').nth(1).is_some() => Renderer::None,
            () if is_katex => Renderer::Katex { has_twins: main.into_iter().any(has_twins) },
            () => Renderer::MathJax,
        };
        let [input, constraints] = main.map(|section| plain(section, renderer));
        // Whoever has typed an index or an exponent as such has not flattened the others.
        let is_typed = text.contains("<=") && !has_any("signs of flattening")
            || [&input, &constraints].into_iter().any(|section| has_a_script(section));
        let flattening = match renderer {
            Renderer::MathJax if is_typed => None,
            Renderer::MathJax if main[0].contains("\n)") => Some(Flattening::Certain),
            Renderer::MathJax => Some(Flattening::Likely),
            _ => None,
        };
        let [story, output] = [story, output].map(|section| sentences(&plain(section, renderer)));
        let (input, constraints) = (sentences(&input), sentences(&constraints));
        Ok(Page { story, input, constraints, output, has_headings, flattening })
    }
}

/// Whether it has something like `a_i` or `10^`. One like `a_{i}` may have come from `a[i]`.
fn has_a_script(text: &str) -> bool {
    let is_one = |it: &[u8]| {
        it[0].is_ascii_alphanumeric()
            && (it[1] == b'^' || it[1] == b'_' && it[2].is_ascii_alphanumeric())
    };
    text.as_bytes().windows(3).any(is_one)
}

/// What stands before the first heading, and after each.
fn sections(text: &str) -> Vec<(Section, &str)> {
    let (mut sections, mut current, mut start, mut at) = (Vec::new(), Section::Story, 0, 0);
    for line in text.split_inclusive('\n') {
        // A formula breaks its line, so "Output t lines" can look like the heading once more.
        if let Some(next) =
            heading(line).filter(|&next| (next, current) != (Section::Output, Section::Output))
        {
            sections.push((current, &text[start..at]));
            (current, start) = (next, at + line.len());
        }
        at += line.len();
    }
    sections.push((current, &text[start..]));
    sections
}

fn heading(line: &str) -> Option<Section> {
    // USACO says in brackets where the input comes from.
    let line =
        line.split_once(" (").filter(|_| line.trim_end().ends_with("):")).map_or(line, |it| it.0);
    let title = line.trim_matches(|it: char| it.is_whitespace() || "#*:=[]".contains(it));
    if title.chars().count() >= MOST_HEADING_CHARACTERS || title.ends_with('.') {
        return None;
    }
    let is_in = |list| Language::list(list).any(|it| title == it);
    let starts_like = |list| Language::list(list).any(|it| title.starts_with(it));
    match () {
        () if is_in("input") => Some(Section::Input),
        () if is_in("constraints") => Some(Section::Constraints),
        () if starts_like("output") => Some(Section::Output),
        () => (starts_like("other headings") || line.starts_with("## ") && title.len() > 3)
            .then_some(Section::Other),
    }
}

fn plain(section: &str, renderer: Renderer) -> String {
    let mut text =
        String::from_iter(with_scripts_marked(section).nfkc()).replace(ZERO_WIDTH_SPACE, "¤");
    if let Renderer::Katex { has_twins: true } = renderer {
        text = without_twins(&text);
    }
    let own_group = match renderer {
        Renderer::Katex { .. } => "katex",
        Renderer::MathJax => "mathjax",
        Renderer::None => "",
    };
    for group in [own_group, "markup", "tex", "signs"] {
        text = spelling::apply(group, text);
    }
    undoubled(&text)
}

/// `10⁵` becomes `10^{⁵}` and `aᵢ` becomes `a_{ᵢ}`, before they are made plain digits and letters.
fn with_scripts_marked(text: &str) -> String {
    let mark = |symbol: &char| match symbol {
        '⁰' | '¹' | '²' | '³' | '⁴'..='⁹' | 'ⁿ' => Some('^'),
        '₀'..='₉' | 'ᵢ' | 'ⱼ' | 'ₖ' | 'ₘ' | 'ₙ' => Some('_'),
        _ => None,
    };
    let symbols = Vec::from_iter(text.chars());
    let marked = |run: &[char]| match mark(&run[0]) {
        Some(mark) => format!("{mark}{{{}}}", String::from_iter(run)),
        None => String::from_iter(run),
    };
    symbols.chunk_by(|left, right| mark(left) == mark(right)).map(marked).collect()
}

/// Some browsers give each formula twice, as in `(1≤n≤1001≤n≤100)`.
fn undoubled(text: &str) -> String {
    let once = |word: &str| {
        let outer = word.trim_end_matches(|it: char| it.is_whitespace() || ".,;:".contains(it));
        let inner = [outer, outer.trim_start_matches('(').trim_end_matches(')')];
        let half = inner.into_iter().find_map(|it| {
            it.split_at_checked(it.len() / 2)
                .filter(|(left, right)| left == right && !left.is_empty())
        });
        half.map(|(half, _)| word.replacen(half, "", 1))
    };
    let words = || text.split_inclusive(char::is_whitespace);
    if !words().any(|word| word.contains('≤') && once(word).is_some()) {
        return text.to_owned();
    }
    words().map(|word| once(word).unwrap_or_else(|| word.to_owned())).collect()
}

fn sentences(text: &str) -> Vec<String> {
    // A full stop that is one of a grid's letters ends nothing.
    let text = text
        .replace(" . ", " \u{1} ")
        .replace(". ", "\n")
        .replace(";\n", "\n")
        .replace('。', "\n")
        .replace('\u{1}', ".");
    let lines =
        text.lines().map(|line| line.trim()).map(|line| line.strip_suffix('.').unwrap_or(line));
    let short = |line: &str| line[..line.floor_char_boundary(MOST_SENTENCE_BYTES)].to_owned();
    lines.filter(|line| !line.is_empty()).map(short).collect()
}
