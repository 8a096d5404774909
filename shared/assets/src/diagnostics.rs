//! The errors and warnings about one map, and printing them as a compiler would.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use cubrace_core::cub::{ParseIssues, ParseMode, Severity, SourceLocation};
use cubrace_core::map::limits;
use cubrace_core::text;

use crate::{LoadIssue, MapRef};

/// The width of the output, in columns. Longer lines are cut down to the part round the mark.
const OUTPUT_WIDTH: usize = 100;
/// The end of the longest row. Farther along a line than this, a diagnostic gets no excerpt.
const MAX_EXCERPT_COLUMN: usize = 2 * limits::MAX_SIDE as usize;

/// One error or warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Where it is in the map's text. None if it is about the file as a whole, or a `--tile` option.
    pub location: Option<SourceLocation>,
    /// Whether it stops the map from opening, in the mode in which the map was read.
    pub is_error: bool,
    severity: Severity,
    /// Whether it is about a character that a `TILE` line could give a meaning.
    needs_meaning: bool,
    /// What is wrong.
    cause: String,
    /// How to fix it, or for a warning what was guessed, if anything was.
    advice: String,
    excerpt: Option<Excerpt>,
}

/// The line of the map that a diagnostic quotes.
#[derive(Clone, Debug)]
struct Excerpt {
    /// Safe to print, and perhaps cut short.
    line: String,
    /// The bytes of `line` to underline.
    marked: Range<usize>,
}

impl Diagnostic {
    /// The cause and the advice on one line.
    pub fn message(&self) -> String {
        format!("{}; {}", self.cause, self.advice.replace("\n ", ""))
    }

    /// The diagnostic in the form that the renderer takes.
    fn to_group<'a>(&'a self, origin: &'a str) -> Group<'a> {
        let (level, advice_level) = if self.is_error {
            (Level::ERROR, Level::HELP)
        } else {
            (Level::WARNING, Level::NOTE)
        };
        let group = Group::with_title(level.primary_title(&self.cause));
        let group = match (self.location, &self.excerpt) {
            (Some(location), Some(excerpt)) => group.element(
                Snippet::source(&excerpt.line)
                    .path(origin)
                    .line_start(location.line)
                    .annotation(AnnotationKind::Primary.span(excerpt.marked.clone())),
            ),
            (Some(location), None) => group.element(
                Origin::path(origin)
                    .line(location.line)
                    .char_column(location.column),
            ),
            (None, _) => group.element(Origin::path(origin)),
        };
        group.element(advice_level.message(&self.advice))
    }

    fn memory_bytes(&self) -> usize {
        let excerpt = self.excerpt.as_ref();
        let excerpt_bytes = excerpt.map_or(0, |excerpt| excerpt.line.len());
        size_of::<Self>() + self.cause.len() + self.advice.len() + excerpt_bytes
    }
}

/// Every [`Diagnostic`] about one map. It prints as nothing if there are none.
#[derive(Clone, Debug)]
pub struct Diagnostics {
    /// The map's path or name, safe to print.
    origin: String,
    /// Decides which severities are errors.
    mode: ParseMode,
    entries: Vec<Diagnostic>,
    /// How many more issues the parser counted but did not list.
    unlisted: usize,
}

impl Diagnostics {
    pub(crate) fn new(origin: &MapRef, mode: ParseMode) -> Self {
        Self {
            origin: origin.to_string(),
            mode,
            entries: Vec::new(),
            unlisted: 0,
        }
    }

    /// The errors and warnings, in the order of the file.
    pub fn entries(&self) -> &[Diagnostic] {
        &self.entries
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Roughly how much memory this takes.
    pub fn memory_bytes(&self) -> usize {
        self.entries.iter().map(Diagnostic::memory_bytes).sum()
    }

    /// The map's path or name, safe to print.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.entries.iter().any(|entry| entry.is_error)
    }

    /// Whether there is an error that not even lenient mode gets past.
    pub(crate) fn has_fatal_errors(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.severity == Severity::Fatal)
    }

    /// Whether every error is a character that needs a meaning.
    pub fn lacks_only_meanings(&self) -> bool {
        self.entries
            .iter()
            .all(|entry| entry.needs_meaning || !entry.is_error)
    }

    /// The first error on one line, with a count of the others.
    pub(crate) fn error_summary(&self) -> String {
        let mut summary = self.origin.clone();
        let mut errors = self.entries.iter().filter(|entry| entry.is_error);
        let Some(first) = errors.next() else {
            return summary;
        };
        if let Some(location) = first.location {
            summary += &format!(":{}:{}", location.line, location.column);
        }
        summary += &format!(": {}", first.cause);
        let more = errors.count() + self.unlisted;
        if more > 0 {
            summary += &format!(" (and {more} more)");
        }
        summary
    }

    pub(crate) fn add(&mut self, location: Option<SourceLocation>, issue: LoadIssue) {
        let diagnostic = self.new_diagnostic(
            location,
            issue.severity(),
            issue.to_string(),
            issue.hint(),
            issue.fallback(),
        );
        self.entries.push(diagnostic);
    }

    pub(crate) fn add_parse_issues(&mut self, issues: &ParseIssues) {
        for issue in &issues.listed {
            let kind = &issue.kind;
            let mut diagnostic = self.new_diagnostic(
                issue.location,
                kind.severity(),
                kind.to_string(),
                kind.hint(),
                kind.fallback(),
            );
            diagnostic.needs_meaning = kind.needs_meaning();
            self.entries.push(diagnostic);
        }
        self.unlisted += issues.unlisted;
    }

    fn new_diagnostic(
        &self,
        location: Option<SourceLocation>,
        severity: Severity,
        cause: String,
        hint: String,
        fallback: Option<&str>,
    ) -> Diagnostic {
        let is_error = severity.is_error(self.mode);
        let advice = match fallback {
            Some(fallback) if !is_error => fallback.to_owned(),
            _ => hint,
        };
        Diagnostic {
            location,
            is_error,
            severity,
            needs_meaning: false,
            cause,
            advice,
            excerpt: None,
        }
    }

    /// Sorts the diagnostics into the order of the file, and gives each its line of `text`.
    pub(crate) fn with_excerpts(mut self, text: &str) -> Self {
        self.entries.sort_by_key(|entry| entry.location);
        // They are sorted, so one pass over the text serves them all.
        let mut lines = (1..).zip(text.lines()).peekable();
        for entry in &mut self.entries {
            let Some(location) = entry.location else {
                continue;
            };
            if location.column > MAX_EXCERPT_COLUMN {
                continue;
            }
            while lines
                .next_if(|&(number, _)| number < location.line)
                .is_some()
            {}
            entry.excerpt = lines.peek().map(|(_, line)| Excerpt::new(line, location));
        }
        self
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let renderer = Renderer::plain().term_width(OUTPUT_WIDTH);
        let mut paragraphs: Vec<String> = self
            .entries
            .iter()
            .map(|entry| renderer.render(&[entry.to_group(&self.origin)]))
            .collect();
        if self.unlisted > 0 {
            paragraphs.push(format!(
                "{} more of the same kinds are not shown.",
                self.unlisted
            ));
        }
        f.write_str(&paragraphs.join("\n\n"))
    }
}

impl Excerpt {
    fn new(line: &str, location: SourceLocation) -> Self {
        let mut characters = line.trim_end_matches('\r').chars().map(printable_char);
        let mut line: String = characters.by_ref().take(location.column - 1).collect();
        let mark_start = line.len();
        let mark_width = location.width.min(OUTPUT_WIDTH / 2);
        line.extend(characters.by_ref().take(mark_width));
        let marked = mark_start..line.len();
        // Past this the renderer cuts the line anyway.
        line.extend(characters.take(2 * OUTPUT_WIDTH));
        Self { line, marked }
    }
}

/// Replaces a character that is invisible, or could steer a terminal, with one that shows.
fn printable_char(c: char) -> char {
    match c {
        ' ' => c,
        '\t' => '→',
        _ if text::sanitise(c.encode_utf8(&mut [0; 4]), 1).is_empty() => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    }
}
