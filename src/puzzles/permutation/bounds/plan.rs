//! The levels of pattern databases of a permutation puzzle, each about three times the size of the last.

use std::cell::OnceCell;
use std::sync::Arc;

use hashbrown::HashMap;

use super::choice::Chooser;
use super::sequences::Sequences;
use super::tree::ProductTree;
use super::views::Pattern;
use crate::puzzles::Rules;
use crate::puzzles::permutation::product::factor::Factor;
use crate::puzzles::permutation::product::{Solved, strides};
use crate::puzzles::permutation::symmetry::Group;
use crate::sort::ColdSort;
use crate::space::bound::{Codes, Plan, TableRequest};
use crate::space::tree::Tree;

/// The ranks of a pattern at the first level and at the last, as powers of ten.
const FIRST_SIZE: f64 = 3.0;
const LAST_SIZE: f64 = 12.0;
/// Up to this size, a level takes too little time and memory to be worth a half step.
const HALF_STEPS_FROM: f64 = 7.0;
/// The most values that the fields of a key may have in all. A view has a table of them.
const MOST_VALUES: usize = 1 << 16;
/// A table is taken to need eight bits for an entry, and not four, if it has fewer moves than this.
const MOVES_FOR_FOUR_BITS: usize = 12;
/// The nanoseconds that a rank takes to build, with four bits and with eight.
const RANK_TIME: [f64; 2] = [12.0, 50.0];
/// What each move beyond the first few dozen adds to that.
const MOVE_TIME: f64 = 0.8;
const FEW_MOVES: usize = 48;
/// The nanoseconds that each move of each state of a factor takes to list.
const FACTOR_TIME: f64 = 25.0;
/// The bits for each rank that a search for a table is given, and the bytes that any search takes.
const BUILDING_BITS: u64 = 11;
const LEAST_BYTES: u64 = 4 << 20;

pub(super) struct Products {
    solved: Arc<Solved>,
    group: Option<Group>,
    sequences: OnceCell<Arc<Sequences>>,
    /// The size of the next level, as a power of ten.
    size: f64,
    /// Each factor that a level has wanted, by its text. It is `None` if it cannot be listed.
    factors: HashMap<String, Option<Arc<Factor>>>,
    levels: Vec<Vec<Vec<Arc<Factor>>>>,
    /// The tables of the last level.
    last: Vec<TableRequest>,
}

impl Products {
    pub fn new(solved: Solved) -> Option<Self> {
        let Solved { position, layout, mover, goal } = &solved;
        let values: usize = layout.fields.iter().map(|field| 1 << field.bits).sum();
        if mover.effects.is_empty() || values > MOST_VALUES {
            return None;
        }
        let group = Group::new(position.definition(), layout, mover, goal.clone());
        let (sequences, factors, levels, last) = Default::default();
        Some(Self {
            solved: Arc::new(solved),
            group,
            sequences,
            size: FIRST_SIZE,
            factors,
            levels,
            last,
        })
    }

    /// The table of the factors with these `texts`, and those factors. The largest comes first.
    fn request(&mut self, texts: Vec<String>) -> Option<(TableRequest, Vec<Arc<Factor>>)> {
        let mut listed = Vec::new();
        for text in texts {
            let list = |text: &String| self.solved.factor(text).ok().map(Arc::new);
            listed.push((self.factors.entry(text.clone()).or_insert_with_key(list).clone()?, text));
        }
        listed.cold_sort_by_key(|(factor, _)| std::cmp::Reverse(factor.count()));
        let (factors, texts): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
        let ranks = *strides(factors.iter().map(|factor| factor.count())).last()?;
        let moves = self.solved.mover.effects.len();
        let is_deep = moves < MOVES_FOR_FOUR_BITS;
        let rank_time =
            RANK_TIME[usize::from(is_deep)] + MOVE_TIME * moves.saturating_sub(FEW_MOVES) as f64;
        let factor_bytes: u64 = factors.iter().map(|factor| factor.bytes()).sum();
        let factor_moves: usize = factors.iter().map(|factor| factor.rows.len()).sum();
        let request = TableRequest {
            goal: self.solved.position.position_line(),
            pattern: texts.join("*"),
            is_additive: false,
            bytes: if is_deep { ranks } else { ranks / 2 },
            building_bytes: ranks * BUILDING_BITS / 8 + 3 * factor_bytes + LEAST_BYTES,
            building_time: rank_time * ranks as f64 + FACTOR_TIME * factor_moves as f64,
        };
        Some((request, factors))
    }
}

impl Plan for Products {
    fn next_level(&mut self, spare: u64) -> Option<Vec<TableRequest>> {
        let most_bytes = self.bytes().saturating_add(spare);
        while self.size <= LAST_SIZE {
            let spare = most_bytes.saturating_sub(self.bytes());
            let chooser = Chooser::new(&self.solved, self.group.as_ref(), spare);
            let patterns = chooser.patterns(10_f64.powf(self.size));
            self.size += if self.size < HALF_STEPS_FROM { 1.0 } else { 0.5 };
            let (requests, level): (Vec<_>, Vec<_>) =
                patterns.into_iter().filter_map(|texts| self.request(texts)).unzip();
            if !requests.is_empty() && requests != self.last {
                self.levels.push(level);
                self.last.clone_from(&requests);
                return Some(requests);
            }
        }
        None
    }

    fn time(&self) -> f64 {
        self.factors.values().flatten().map(|factor| FACTOR_TIME * factor.rows.len() as f64).sum()
    }

    fn bytes(&self) -> u64 {
        self.factors.values().flatten().map(|factor| factor.bytes()).sum()
    }

    fn tree(&self, level: usize, tables: Vec<Arc<dyn Codes>>) -> Arc<dyn Tree> {
        let patterns = self.levels[level].iter().cloned().zip(tables);
        let patterns = patterns.map(|(factors, table)| Arc::new(Pattern::new(factors, table)));
        let sequences =
            self.sequences.get_or_init(|| Sequences::new(&self.solved.mover.effects).into());
        Arc::new(ProductTree::new(
            &self.solved,
            self.group.as_ref(),
            sequences.clone(),
            &Vec::from_iter(patterns),
        ))
    }
}
