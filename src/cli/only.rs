//! `--only`: which puzzles of a list to take.

use std::ops::Range;
use std::str::FromStr;

/// Ranges of places in a list, from zero. They ascend, and do not touch. The last may have no end.
#[derive(Clone)]
pub struct Only(Vec<Range<usize>>);

impl Only {
    /// All of a list of `count` puzzles.
    pub fn all(count: usize) -> Self {
        Self(Vec::from_iter(Some(0..count)))
    }

    /// The greatest number, from one, that the list must have.
    pub fn last(&self) -> usize {
        self.0
            .last()
            .map_or(0, |last| if last.end == usize::MAX { last.start + 1 } else { last.end })
    }

    /// The same, in a list of `count` puzzles.
    pub fn within(&self, count: usize) -> Self {
        Self(self.0.iter().map(|range| range.start..range.end.min(count)).collect())
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(Range::len).sum()
    }

    /// The place of the puzzle whose turn it is, both from zero.
    pub fn place(&self, turn: usize) -> usize {
        self.0.iter().flat_map(Range::clone).nth(turn).expect("there are so many turns")
    }
}

impl FromStr for Only {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            let number =
                text.trim().parse::<usize>().ok().filter(|it| (1..usize::MAX).contains(it));
            number.ok_or("give numbers from 1, or ranges of them, as in 3 or 1,4,10-20 or 50-")
        };
        let mut ranges = Vec::new();
        for item in text.split(',') {
            let (first, last) = item.split_once(['-', '–']).unwrap_or((item, item));
            let range =
                number(first)? - 1..if last.trim().is_empty() { usize::MAX } else { number(last)? };
            ranges.push(
                Some(range)
                    .filter(|range| !range.is_empty())
                    .ok_or("a range must not run backwards")?,
            );
        }
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let touches = later.start <= earlier.end;
            earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
            touches
        });
        Ok(Self(ranges))
    }
}
