//! What a table needs of a family's space. Here a state is the words of its key.

use crate::analysis::distances::{Target, write_table};
use crate::analysis::{Error, Options, Tabulation};
use crate::engine::Typed;
use crate::engine::distances::{Body, Lookup, TableFile, TablePlan, fingerprint, lookup};
use crate::puzzles::{AnySpace, Rules, SharedRules};
use crate::solver::with_space;
use crate::space::{Key, Space};

impl AnySpace {
    pub(super) fn fingerprint(&self, body: &Body) -> u32 {
        with_space!(self, |space| fingerprint(&Typed::<dyn Space<Key = _>>(&**space), body))
    }

    pub(super) fn has_goal(&self) -> bool {
        with_space!(self, |space| space.has_goal())
    }

    pub(super) fn has_positions(&self) -> bool {
        with_space!(self, |space| space.has_positions())
    }

    /// Whether every state is as far from the start as from the goal.
    pub(super) fn is_same_both_ways(&self) -> bool {
        with_space!(self, |space| {
            space.kind().is_undirected() && space.goal_states() == Some(vec![space.start()])
        })
    }

    pub(super) fn write_table(
        &self,
        plan: TablePlan,
        target: Target,
        options: &Options,
    ) -> Result<Tabulation, Error> {
        with_space!(self, |space| {
            let plan = TablePlan { is_one_component: space.is_one_component(), ..plan };
            write_table(&**space, plan, target, options)
        })
    }

    pub(super) fn lookup<'a>(&'a self, file: &'a TableFile) -> Result<Box<dyn Lookup + 'a>, Error> {
        with_space!(self, |space| lookup(file, &**space))
    }

    /// Appends the state on `line`, if there is a quick way to it. Returns whether there was.
    pub(super) fn read_state(&self, line: &str, states: &mut Vec<u64>) -> bool {
        with_space!(self, |space| space.read_key(line).map(|key| push(key, states)).is_some())
    }

    /// Appends the start of `position`, if a key holds it. Returns whether one does.
    pub(super) fn push_state(&self, position: &dyn Rules, states: &mut Vec<u64>) -> bool {
        with_space!(self, |space| space.key_of(position).map(|key| push(key, states)).is_some())
    }

    pub(super) fn write_line(&self, state: &[u64], line: &mut String) {
        with_space!(self, |space| space.write_line(key(state), line));
    }

    pub(super) fn rules_at(&self, state: &[u64]) -> SharedRules {
        with_space!(self, |space| space.rules_at(key(state)))
    }

    /// Whether a move's name depends on nothing but its two states.
    pub(super) fn is_history_free(&self) -> bool {
        with_space!(self, |space| space.notation().is_some_and(|it| it.is_history_free()))
    }

    /// The moves along `path`, if the space can write moves.
    pub(super) fn name_moves(&self, path: &[u64]) -> Option<Vec<String>> {
        with_space!(self, |space| Some(space.notation()?.name_moves(&keys(path))))
    }
}

fn push<K: Key>(key: K, states: &mut Vec<u64>) {
    states.extend((0..K::WORDS).map(|index| key.word(index)));
}

fn key<K: Key>(words: &[u64]) -> K {
    K::from_words(|index| words[index])
}

fn keys<K: Key>(words: &[u64]) -> Vec<K> {
    words.chunks(K::WORDS).map(key).collect()
}
