//! The `key: value` lines.

use super::VERSION;
use super::kind::Kind;
use crate::formats::fault::{Result, fail, one_of, quote};
use crate::formats::text::{end_of, key_values, keyword};
use crate::puzzles::bloxorz::Undercut;
use crate::puzzles::{Metric, Puzzle};

/// Every key, and the families that take it, unless all do.
const KEYS: [(&str, &[Kind]); 16] = [
    ("format", &[]),
    ("kind", &[]),
    ("name", &[]),
    ("credit", &[]),
    ("metric", &[]),
    ("state", Kind::UNDRAWN),
    ("goal", Kind::UNDRAWN),
    ("scramble", &[Kind::PocketCube, Kind::CubeCorners, Kind::Permutation]),
    ("disjoint", &[Kind::Blocks]),
    ("empty", &[Kind::Blocks]),
    ("horizontal", &[Kind::Blocks]),
    ("vertical", &[Kind::Blocks]),
    ("fixed", &[Kind::Blocks]),
    ("gates", &[Kind::Blocks]),
    ("groups", &[Kind::Blocks]),
    ("undercut", &[Kind::Bloxorz]),
];

/// Whether `word` is a key that shows a file to be in this format. The keys of a position do not:
/// they could as well start a title.
pub(in crate::formats) fn is_key(word: &str) -> bool {
    let gives_position = |kinds: &[Kind]| kinds.contains(&Kind::Permutation);
    KEYS.iter().any(|(key, kinds)| key.eq_ignore_ascii_case(word) && !gives_position(kinds))
}

/// The known keys of a file, each given once.
#[derive(Default)]
pub(super) struct Header<'a> {
    /// The family that the `kind:` line gives.
    pub kind: Option<Kind>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    key: &'static str,
    only_for: &'static [Kind],
    /// The key as the file spells it.
    at: &'a str,
    value: &'a str,
}

impl<'a> Header<'a> {
    /// Gathers the `key: value` lines of `text`, wherever they stand.
    pub fn read(text: &'a str) -> Result<Self> {
        let mut header = Self::default();
        let mut stray = None;
        for (at, value) in key_values(text) {
            match KEYS.iter().find(|(key, _)| key.eq_ignore_ascii_case(at)) {
                Some(&(key, only_for)) if header.get(key).is_none() => {
                    header.entries.push(Entry { key, only_for, at, value });
                }
                known => stray = stray.or(Some((at, known.is_some()))),
            }
        }
        // A newer format or another family explains an unknown key, so those faults come first.
        header.check_version()?;
        header.kind = header.get("kind").map(Kind::read).transpose()?;
        let Some((at, is_known)) = stray else { return Ok(header) };
        let key = quote(at);
        if is_known {
            fail!(at, "the key {key} is given twice", "keep one line for it");
        }
        let keys = one_of(KEYS.map(|(key, _)| key));
        fail!(at, "unknown key {key}", "use {keys}, or start the line with `;` for a comment")
    }

    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    /// The value of `key` as free text, which may be spelled as a JSON string.
    pub fn text(&self, key: &str) -> Option<String> {
        let value = self.get(key).filter(|value| !value.is_empty())?;
        Some(serde_json::from_str(value).unwrap_or_else(|_| value.to_owned()))
    }

    /// The value of `key`, which must be one of `choices`.
    pub fn choice(&self, key: &str, choices: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let Some(choice) = keyword(value, choices) else {
            let (shown, choices) = (quote(value), one_of(choices));
            fail!(value, "`{key}` cannot be {shown}", "use {choices}");
        };
        Ok(Some(choice))
    }

    /// The value of `state`, which the file `text` must have.
    pub fn state(&self, text: &str, example: &str) -> Result<&'a str> {
        let Some(state) = self.get("state") else {
            let at = end_of(text.trim_end());
            fail!(at, "the file gives no state", "add a line such as `state: {example}`");
        };
        Ok(state)
    }

    /// The family that some key belongs to.
    pub fn implied_kind(&self) -> Option<Kind> {
        let mut families = self.entries.iter().map(|entry| entry.only_for);
        families.find(|kinds| kinds.len() == 1).map(|kinds| kinds[0])
    }

    /// Refuses the keys of other families.
    pub fn check_keys(&self, kind: Kind) -> Result<()> {
        let is_foreign =
            |entry: &&Entry| !entry.only_for.is_empty() && !entry.only_for.contains(&kind);
        match self.entries.iter().find(is_foreign) {
            Some(&Entry { key, at, .. }) => {
                let kind = kind.name();
                fail!(at, "a {kind} puzzle has no key `{key}`", "remove this line")
            }
            None => Ok(()),
        }
    }

    /// The metric that the file asks for, which `puzzle` must have.
    pub fn metric(&self, puzzle: &Puzzle) -> Result<Option<Metric>> {
        let Some(value) = self.get("metric") else { return Ok(None) };
        let metric = value.parse().ok().filter(|metric| puzzle.metrics().contains(metric));
        if metric.is_none() {
            let (kind, shown) = (puzzle.kind(), quote(value));
            let metrics = one_of(puzzle.metrics().iter().map(|metric| metric.name()));
            fail!(value, "a {kind} puzzle has no metric {shown}", "use {metrics}");
        }
        Ok(metric)
    }

    pub fn undercut(&self) -> Result<Undercut> {
        let falls = self.choice("undercut", &["hover", "fall"])? == Some("fall");
        Ok(if falls { Undercut::Fall } else { Undercut::Hover })
    }

    fn check_version(&self) -> Result<()> {
        let Some(value) = self.get("format") else { return Ok(()) };
        let shown = quote(value);
        match value.parse::<u32>() {
            Ok(1..=VERSION) => Ok(()),
            Ok(0) | Err(_) => {
                fail!(value, "{shown} is not a version of the format", "write `format: {VERSION}`")
            }
            Ok(version) => fail!(
                value,
                "format {version} is newer than this statewave, which reads format {VERSION}",
                "install a newer statewave",
            ),
        }
    }
}
