//! Puzzles named on one line: the built-in ones, and forms such as `rush:BOARD`.

use std::collections::HashSet;

use super::collection::{Collection, Content};
use super::{Error, decode, native, parse};
use crate::puzzles::family::Reader;
use crate::puzzles::{FAMILIES, Puzzle};
use crate::sort::ColdSort;
use crate::syntax::claim::Certainty;
use crate::syntax::fault::{self, Source, fail, one_of, quote};

/// The most names that are suggested for an unknown one.
const MAX_SUGGESTIONS: usize = 3;
/// The least Jaro-Winkler similarity of a name that is worth suggesting.
const MIN_SIMILARITY: f64 = 0.75;

/// See [`super::catalogue()`].
pub(super) fn names() -> impl Iterator<Item = String> {
    FAMILIES.iter().flat_map(|family| family.catalogue())
}

/// See [`super::lookup`].
pub(super) fn lookup(name: &str) -> Result<Collection, Error> {
    let name = name.trim();
    if let Some((reader, rest)) = form(name) {
        let prefix = name.len() - rest.len();
        let read = |text: &str| reader(text.get(prefix..).unwrap_or(text)).map(Content::One);
        return Collection::read(decode(name.as_bytes())?, read);
    }
    if is_spelled_file(name) {
        return super::read(name.as_bytes());
    }
    let source = Source::new(name.to_owned());
    let Some(files) = built_in(&source.text) else {
        return Err(Error::new(format!("no puzzle is named {}", quote(name)), suggest(name)));
    };
    let files = files.map_err(|fault| source.report(fault))?;
    files.into_iter().map(parse).collect::<Result<_, _>>().map(Collection::of)
}

/// Whether a line of a list starts with the word and the colon of some family's names.
pub(super) fn is_name(line: &str) -> bool {
    line.contains(':') && (form(line).is_some() || built_in(line).is_some())
}

/// The puzzle that a line of a list names, if [`is_name`] holds for it.
pub(super) fn read_name(line: &str) -> Option<fault::Result<Puzzle>> {
    if let Some((reader, rest)) = form(line) {
        return Some(reader(rest));
    }
    let files = line.contains(':').then(|| built_in(line))??;
    Some(files.and_then(|files| match files[..] {
        [file] => native::read(file),
        _ => fail!(line, "this names several puzzles", "name one puzzle on each line"),
    }))
}

/// Whether `name` has brackets, and is surely a whole file, as `Group((1,2),(1,2,3))` is.
fn is_spelled_file(name: &str) -> bool {
    let mut formats = FAMILIES.iter().flat_map(|family| family.file_formats());
    name.contains(['(', '[']) && formats.any(|it| (it.claim)(name) == Some(Certainty::Certain))
}

fn forms() -> impl Iterator<Item = &'static (&'static str, Reader)> {
    FAMILIES.iter().flat_map(|family| family.forms())
}

/// The reader of a one-line form, and the text for it to read.
fn form(line: &str) -> Option<(Reader, &str)> {
    let (prefix, rest) = line.split_once(':')?;
    let (_, reader) = forms().find(|(name, _)| name.eq_ignore_ascii_case(prefix))?;
    Some((*reader, rest.trim()))
}

fn built_in(name: &str) -> Option<fault::Result<Vec<&'static str>>> {
    FAMILIES.iter().find_map(|family| family.built_in(name))
}

/// Help that lists the known names nearest to `name`, with the size that it asks for.
fn suggest(name: &str) -> String {
    let name = name.chars().take(64).collect::<String>().to_lowercase();
    if name.starts_with("shapes:") {
        return "it is a universe of many puzzles: take a `census` of it".to_owned();
    }
    let size = name.split_once(':').map_or("", |(_, size)| size.trim());
    let of_that_size = forms().filter_map(|(_, reader)| reader(size).ok()?.name);
    let whole_sets = FAMILIES.iter().map(|family| format!("{}:all", family.kinds()[0]));
    let whole_sets = whole_sets.filter(|name| matches!(built_in(name), Some(Ok(_))));
    let known = of_that_size.chain(names()).chain(whole_sets);
    let mut near: Vec<_> = known
        .filter(|known| strsim::jaro_winkler(&name, known) >= MIN_SIMILARITY)
        .map(|known| (strsim::damerau_levenshtein(&name, &known), known))
        .collect();
    near.cold_sort_by_key(|&(distance, _)| distance);
    let mut seen = HashSet::new();
    near.retain(|(_, known)| seen.insert(known.clone()));
    near.truncate(MAX_SUGGESTIONS);
    if near.is_empty() {
        return "name a file, a built-in puzzle such as `klotski` or `bloxorz:1`, or a form such as \
                `tiles:4x3`, `rush:BOARD` or `perm:(1,2);(1,2,3)`"
            .to_owned();
    }
    format!("did you mean {}?", one_of(near.iter().map(|(_, known)| known)))
}
