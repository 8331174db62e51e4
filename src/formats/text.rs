//! Bytes to text, and text to lines and fields, as people save and type them.

use super::fault::{Fault, Source};
use super::{Error, MAX_FILE_BYTES};

/// What may end a key.
pub(super) const COLONS: [char; 2] = [':', '：'];
/// The most characters in a key.
const MAX_KEY: usize = 64;

/// Decodes a text file as people save it: UTF-8 or UTF-16, any line ends, a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Error::new(message, "split a long list into several files"));
    }
    let (text, complete) = match utf16_order(bytes) {
        Some(unit) => from_utf16(bytes, unit),
        None => from_utf8(bytes),
    };
    let source = Source::new(text);
    let text = &source.text;
    let binary = text.find(|c: char| c.is_ascii_control() && !c.is_whitespace());
    let (offset, message) = match binary {
        Some(offset) => (offset, "this is not a text file: it holds binary or control characters"),
        None if complete => return Ok(source.text),
        None => (text.len(), "this is not a text file in UTF-8 or UTF-16"),
    };
    Err(source.report(Fault::new(&text[offset..], message, "save it as plain text in UTF-8")))
}

/// Decodes UTF-8 with a control character, which no reader takes, for each invalid sequence.
pub(super) fn decode_damaged(bytes: &[u8]) -> Option<String> {
    let parts = bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid(), if chunk.invalid().is_empty() { "" } else { "\0" }]);
    (bytes.len() <= MAX_FILE_BYTES).then(|| tidy(&parts.collect::<String>()))
}

/// How to read a pair of bytes, if the file is UTF-16. Without a byte-order mark it is known by
/// its ASCII characters, each of which has a zero byte.
fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    let (pairs, _) = bytes[..bytes.len().min(1024)].as_chunks();
    let orders: [fn([u8; 2]) -> u16; 2] = [u16::from_le_bytes, u16::from_be_bytes];
    orders.into_iter().find(|unit| {
        let ascii = pairs.iter().filter(|&&pair| (0x09..0x7F).contains(&unit(pair))).count();
        pairs.first().is_some_and(|&pair| unit(pair) == 0xFEFF) || ascii * 4 > pairs.len()
    })
}

/// The text up to the first invalid byte, and whether that is all of it.
fn from_utf8(bytes: &[u8]) -> (String, bool) {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    (tidy(valid), valid.len() == bytes.len())
}

/// The text up to the first invalid unit, and whether that is all of it.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, bool) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units = pairs.iter().map(|&pair| unit(pair));
    let valid: String = char::decode_utf16(units).map_while(Result::ok).collect();
    (tidy(&valid), odd_byte.is_empty() && valid.encode_utf16().count() == pairs.len())
}

/// Drops the byte-order mark and DOS's end-of-file mark, and ends every line with `\n`.
fn tidy(text: &str) -> String {
    let mut rest = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    let mut tidied = String::with_capacity(rest.len());
    while let Some((line, after)) = rest.split_once('\r') {
        tidied.push_str(line);
        tidied.push('\n');
        // `\r\r\n` is what a second conversion to Windows line ends leaves.
        rest = after.strip_prefix('\n').or_else(|| after.strip_prefix("\r\n")).unwrap_or(after);
    }
    tidied + rest
}

/// The text inside a Markdown code fence, if it was copied with one.
pub(super) fn unfence(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.and_then(|inside| inside.split_once('\n')).map_or(text, |(_language, body)| body)
}

/// The lines that are not `;` comments, without their indentation, and without the spaces or a
/// spreadsheet's commas at their ends. Blank lines stay, as empty slices.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let trimmed = text.lines().map(|line| line.trim_end_matches(is_separator).trim_start());
    trimmed.filter(|line| !line.starts_with(';'))
}

/// Whether `c` parts two fields.
pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == '，'
}

/// The parts of a line between spaces, tabs and commas, each without its double quotes.
pub(super) fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    let parts = line.split(is_separator).filter(|field| !field.is_empty());
    parts.map(|field| unquote(field).unwrap_or(field))
}

/// The fields of a list that may stand in brackets, as a program prints one.
pub(super) fn items(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(['[', ']', '(', ')']).flat_map(fields)
}

/// What lies between the double quotes of `field`, if it has them.
pub(super) fn unquote(field: &str) -> Option<&str> {
    field.strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.is_empty())
}

/// The key and the value of a `key: value` line.
pub(super) fn key_value(line: &str) -> Option<(&str, &str)> {
    let is_in_key = |c: char| c.is_ascii_alphabetic() || c == '-' || c == '_';
    let (length, _) = line.char_indices().take(MAX_KEY + 1).find(|&(_, c)| !is_in_key(c))?;
    let (key, rest) = line.split_at(length);
    let value = rest.trim_start().strip_prefix(COLONS)?;
    let is_word = key.len() > 1 && key.starts_with(char::is_alphabetic);
    is_word.then(|| (key, value.trim_start()))
}

/// The keys and values of all such lines. What follows the last colon is not gone through.
pub(super) fn key_values(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let last = COLONS.iter().filter_map(|&colon| text.rfind(colon)).max().unwrap_or(0);
    let end = text[last..].find('\n').map_or(text.len(), |rest| last + rest);
    lines(&text[..end]).filter_map(key_value)
}

/// The one of `known` that `word` spells in any letter case.
pub(super) fn keyword(word: &str, known: &[&'static str]) -> Option<&'static str> {
    known.iter().copied().find(|candidate| candidate.eq_ignore_ascii_case(word))
}

/// Whether `field` is made of decimal digits.
pub(super) fn is_number(field: &str) -> bool {
    !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit())
}

/// The empty slice just past `text`, where something is missing.
pub(super) fn end_of(text: &str) -> &str {
    &text[text.len()..]
}

/// Where `part`, a slice of `text`, starts in it.
pub(super) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
