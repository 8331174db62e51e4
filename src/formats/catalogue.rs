//! Puzzles named on one line: the built-in ones, and forms such as `rush:BOARD`.

use std::collections::HashSet;

use super::collection::{Collection, Content, Reader};
use super::fault::{self, fail, one_of, quote};
use super::foreign::{code, fogleman};
use super::text::decode;
use super::{Error, native, parse, sized};
use crate::puzzles::Puzzle;

/// Pairs each name with the text of the file that it names in a folder of `data/`.
macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../data/", $folder, "/", $name, ".txt")))),*]
    };
}

const BLOCKS: &[(&str, &str)] = files!("blocks":
    "klotski" "pennant" "century" "century-and-a-half" "super-century" "quzzle" "super-compo"
    "simplicity" "bickford-4x4" "maxi-ma" "climb-12" "climb-15" "climb-24" "dirty-dozen-12"
    "roomy-4x5" "gated-klotski" "wide-83m" "wide-246m" "named-7" "named-8" "hardest-5x5"
    "hardest-4x6"
);

const BLOXORZ: &[(&str, &str)] = files!("bloxorz":
    "01" "02" "03" "04" "05" "06" "07" "08" "09" "10" "11" "12" "13" "14" "15" "16" "17"
    "18" "19" "20" "21" "22" "23" "24" "25" "26" "27" "28" "29" "30" "31" "32" "33"
);

const PEG: &[(&str, &str)] = files!("peg": "english");

/// The forms that spell a puzzle out: the word before the colon, and the reader of the rest.
const FORMS: [(&str, Reader); 10] = [
    ("blocks", native::read_blocks_form),
    ("rush", fogleman::read_board),
    ("code", code::read),
    ("tiles", sized::tiles),
    ("hanoi", sized::hanoi),
    ("pancake", sized::pancake),
    ("burnt-pancake", sized::burnt_pancake),
    ("topspin", sized::top_spin),
    ("cube", sized::cube),
    ("peg", peg_board),
];

/// What the catalogue lists of the puzzles that are computed, and not kept in files.
const EXAMPLES: [&str; 9] = [
    "tiles:3x3",
    "tiles:4x3",
    "hanoi:14",
    "hanoi:10,5",
    "pancake:11",
    "burnt-pancake:8",
    "topspin:10",
    "cube:2x2x2",
    "cube:corners",
];

/// The most names that are suggested for an unknown one.
const MAX_SUGGESTIONS: usize = 3;
/// The least Jaro-Winkler similarity of a name that is worth suggesting.
const MIN_SIMILARITY: f64 = 0.75;

/// See [`super::catalogue()`].
pub(super) fn names() -> impl Iterator<Item = String> {
    let boards = BLOCKS.iter().map(|&(name, _)| name.to_owned());
    let levels = (1..=BLOXORZ.len()).map(|number| format!("bloxorz:{number}"));
    let peg_boards = PEG.iter().map(|(name, _)| format!("peg:{name}"));
    boards.chain(levels).chain(EXAMPLES.map(str::to_owned)).chain(peg_boards)
}

/// The reader of a one-line form, and the text for it to read.
pub(super) fn form(line: &str) -> Option<(Reader, &str)> {
    let (family, rest) = line.split_once(':')?;
    let (_, reader) = FORMS.iter().find(|(name, _)| name.eq_ignore_ascii_case(family))?;
    Some((*reader, rest.trim()))
}

/// See [`super::lookup`].
pub(super) fn lookup(name: &str) -> Result<Collection, Error> {
    let name = name.trim();
    if let Some((reader, rest)) = form(name) {
        let family = name.len() - rest.len();
        let read = |text: &str| reader(text.get(family..).unwrap_or(text)).map(Content::One);
        return Collection::read(decode(name.as_bytes())?, read);
    }
    let files = match name.split_once(':').unwrap_or((name, "")) {
        (family, which) if family.eq_ignore_ascii_case("bloxorz") => levels(which)?,
        _ => std::slice::from_ref(board(name)?),
    };
    files.iter().map(|(_, text)| parse(text)).collect::<Result<_, _>>().map(Collection::of)
}

fn board(name: &str) -> Result<&'static (&'static str, &'static str), Error> {
    let found = BLOCKS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::new(format!("no puzzle is named {}", quote(name)), suggest(name)))
}

fn peg_board(name: &str) -> fault::Result<Puzzle> {
    let Some((_, text)) = PEG.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
        let (shown, known) =
            (quote(name), one_of(PEG.iter().map(|(name, _)| format!("peg:{name}"))));
        fail!(
            name,
            "no peg solitaire board is named {shown}",
            "use {known}, or draw it in a file with `kind: peg`"
        );
    };
    native::read(text)
}

fn levels(which: &str) -> Result<&'static [(&'static str, &'static str)], Error> {
    let count = BLOXORZ.len();
    match which.parse() {
        Ok(number) if (1..=count).contains(&number) => Ok(&BLOXORZ[number - 1..number]),
        _ if which.eq_ignore_ascii_case("all") => Ok(BLOXORZ),
        _ => Err(Error::new(
            match which {
                "" => "`bloxorz` needs the number of a level".to_owned(),
                _ => format!("Bloxorz has no level {}", quote(which)),
            },
            format!("use `bloxorz:1` to `bloxorz:{count}`, or `bloxorz:all`"),
        )),
    }
}

/// Help that lists the known names nearest to `name`, with the size that it asks for.
fn suggest(name: &str) -> String {
    let name = name.chars().take(64).collect::<String>().to_lowercase();
    let size = name.split_once(':').map_or("", |(_, size)| size.trim());
    let of_that_size = FORMS.iter().filter_map(|(_, reader)| reader(size).ok()?.name);
    let known = of_that_size.chain(names()).chain(["bloxorz:all".to_owned()]);
    let mut near: Vec<_> = known
        .filter(|known| strsim::jaro_winkler(&name, known) >= MIN_SIMILARITY)
        .map(|known| (strsim::damerau_levenshtein(&name, &known), known))
        .collect();
    near.sort_by_key(|&(distance, _)| distance);
    let mut seen = HashSet::new();
    near.retain(|(_, known)| seen.insert(known.clone()));
    near.truncate(MAX_SUGGESTIONS);
    if near.is_empty() {
        return "name a file, a built-in puzzle such as `klotski` or `bloxorz:1`, or a form such as \
                `tiles:4x3` or `rush:BOARD`"
            .to_owned();
    }
    format!("did you mean {}?", one_of(near.iter().map(|(_, known)| known)))
}
