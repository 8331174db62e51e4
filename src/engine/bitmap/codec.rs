//! A shard's words as bytes.
//!
//! ```text
//! | mask | the words that differ from the one before | mask | ...      64 bits each, little-endian
//! ```
//!
//! A mask has a bit for each of the next 64 words, set if that word follows. Empty regions and full
//! ones so take a sixty-fourth of their size, and coding is about as fast as copying.

/// Appends the code of `words`.
pub(super) fn encode(words: &[u64], bytes: &mut Vec<u8>) {
    let (mut previous, mut group) = (0, [[0; 8]; 128]);
    for words in words.chunks(64) {
        let (mut mask, mut len) = (0_u64, 1);
        if words.iter().fold(0, |any, word| any | word ^ previous) != 0 {
            for (place, &word) in words.iter().enumerate() {
                let differs = word != previous;
                group[len % 128] = word.to_le_bytes();
                mask |= u64::from(differs) << place;
                len += usize::from(differs);
                previous = word;
            }
        }
        group[0] = mask.to_le_bytes();
        bytes.extend_from_slice(group[..len].as_flattened());
    }
}

/// Fills `words` from their code. Gives `None` if `bytes` are not the code of that many.
pub(super) fn decode(bytes: &[u8], words: &mut [u64]) -> Option<()> {
    let (mut code, []) = bytes.as_chunks::<8>() else { return None };
    let mut previous = 0;
    for words in words.chunks_mut(64) {
        let mask = u64::from_le_bytes(*code.first()?);
        let (given, rest) = code[1..].split_at_checked(mask.count_ones() as usize)?;
        if given.is_empty() {
            words.fill(previous);
        } else if given.len() == words.len() {
            words.iter_mut().zip(given).for_each(|(word, &raw)| *word = u64::from_le_bytes(raw));
        } else {
            let mut taken = 0;
            for (place, word) in words.iter_mut().enumerate() {
                taken += (mask >> place & 1) as usize;
                *word = if taken == 0 { previous } else { u64::from_le_bytes(code[taken]) };
            }
        }
        (previous, code) = (words[words.len() - 1], rest);
    }
    code.is_empty().then_some(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn words_come_back(runs in prop::collection::vec((0..4_u64, 1..3_usize, 1..90_usize), 0..9)) {
            let run = |&(word, step, len)| (0..len).map(move |index| word << (index % step));
            let words: Vec<u64> = runs.iter().flat_map(run).collect();
            let (mut bytes, mut decoded) = (Vec::new(), vec![9; words.len()]);
            encode(&words, &mut bytes);
            prop_assert_eq!(decode(&bytes, &mut decoded), Some(()));
            prop_assert_eq!(&decoded, &words);
            prop_assert_eq!(decode(&bytes, &mut vec![0; words.len() + 64]), None);
        }
    }
}
