//! The cumulative set of states that a directed search checks against.
//!
//! Hash tables over the set answer in a time that does not depend on its size, for 14 to 28 bytes
//! of pool a 64-bit key. They are only a cache of the set's runs: with a store, a table that the
//! pool cannot keep is dropped, and the runs are streamed for its span instead.

use std::sync::{PoisonError, RwLock};

use serde::{Deserialize, Serialize};

use super::key_table::{KeyTable, slots_for};
use super::{Pile, TableEngine};
use crate::engine::layer::View;
use crate::engine::memory::Blocks;
use crate::engine::worker::Worker;
use crate::engine::{Layer, Limit, Span, Step};
use crate::space::Key;

const FITS: &str = "the table was sized for these keys";

/// A union of disjoint layers that can be searched.
#[derive(Serialize, Deserialize)]
#[serde(bound = "K: Key")]
pub(crate) struct KeySet<K> {
    /// The keys themselves, if a store or the caller has a use for them.
    pile: Option<Pile<K>>,
    /// Missing in a set that was read from a checkpoint.
    #[serde(skip)]
    index: Option<Index<K>>,
}

type Table<K> = KeyTable<K, Blocks<K>>;

/// A table for each of a power of two of equal spans.
struct Index<K> {
    tables: Vec<RwLock<Option<Table<K>>>>,
    keys: u64,
}

impl<K: Key> KeySet<K> {
    /// An empty set that can be searched.
    pub fn new(engine: &TableEngine<K>) -> Self {
        Self { pile: engine.store.as_ref().map(|_| Pile::new()), index: None }
    }

    /// An empty set whose [`runs`](Self::runs) can be read too.
    pub fn with_runs() -> Self {
        Self { pile: Some(Pile::new()), index: None }
    }

    /// Layers that together hold the set, if it keeps them.
    pub fn runs(&self) -> &[Layer<K>] {
        self.pile.as_ref().map_or(&[], Pile::runs)
    }

    /// Adds `layer`. If that is halted, the runs are unchanged and the set is only fit to be saved.
    pub fn add(&mut self, engine: &TableEngine<K>, layer: &Layer<K>) -> Step {
        self.index(engine)?.add(engine, layer)?;
        self.pile.as_mut().map_or(Ok(()), |pile| pile.push(engine, layer))
    }

    /// Builds the tables of a set that was read from a checkpoint.
    pub fn prepare(&mut self, engine: &TableEngine<K>) -> Step {
        self.index(engine).map(|_| ())
    }

    fn index(&mut self, engine: &TableEngine<K>) -> Step<&mut Index<K>> {
        let index = match self.index.take() {
            Some(index) => index,
            None => {
                let mut index = Index { tables: vec![new_table(engine, 0)?.into()], keys: 0 };
                self.runs().iter().try_for_each(|run| index.add(engine, run))?;
                index
            }
        };
        Ok(self.index.insert(index))
    }
}

impl<K: Key> Index<K> {
    fn bits(&self) -> u32 {
        self.tables.len().ilog2()
    }

    /// Whether `span` has all its tables.
    fn covers(&self, span: Span) -> bool {
        let (first, last) = (span.first, span.last());
        let tables = Span::index_of(first, self.bits())..=Span::index_of(last, self.bits());
        self.tables[tables].iter().all(|table| table.read().is_ok_and(|table| table.is_some()))
    }

    fn add(&mut self, engine: &TableEngine<K>, layer: &Layer<K>) -> Step {
        self.keys += layer.len();
        while self.keys >> self.bits() > engine.index_table_keys() {
            self.split(engine, layer)?;
        }
        let view = layer.view(engine.order)?;
        let pieces: Vec<_> = view.pieces(usize::MAX).collect();
        engine.crew.for_each(engine.staffing(layer.len()), pieces.len(), &|worker, number| {
            let Worker { fresh: gathered, sifted, decoded, .. } = worker;
            let mut flush = |keys: &mut Vec<K>| {
                self.by_table(engine, keys, sifted, |table, keys| {
                    insert(engine, &mut table.write().unwrap_or_else(PoisonError::into_inner), keys)
                })?;
                keys.clear();
                engine.watch.check()
            };
            gathered.clear();
            view.read_piece(&pieces[number], decoded, &mut |keys| {
                gathered.extend_from_slice(keys);
                if gathered.len() < engine.most_slots() / 2 { Ok(()) } else { flush(gathered) }
            })?;
            flush(gathered)
        })
    }

    /// Halves every span. This is how a large index grows, so that each table stays cache-sized.
    fn split(&mut self, engine: &TableEngine<K>, in_use: &Layer<K>) -> Step {
        let (count, bits) = (self.tables.len(), self.bits() + 1);
        let keys = engine.index_table_keys();
        engine.make_room(engine.pool.blocks_for(index_slots(keys) * count as u64), &[in_use])?;
        let halves: Vec<RwLock<Option<Table<K>>>> = (0..2 * count).map(|_| None.into()).collect();
        engine.crew.for_each(engine.staffing(self.keys), count, &|worker, number| {
            let whole = self.tables[number].write().unwrap_or_else(PoisonError::into_inner).take();
            let Some(whole) = whole else { return Ok(()) };
            let Worker { fresh: low, sifted: high, .. } = worker;
            let mut tables = [new_table(engine, keys)?, new_table(engine, keys)?];
            let mut outcome = engine.watch.check();
            whole.visit(|keys| {
                let is_high = |&key: &K| Span::index_of(engine.order.place(key), bits) % 2 == 1;
                partition(keys, is_high, low, high);
                for (table, keys) in tables.iter_mut().zip([&*low, &*high]) {
                    if outcome.is_ok() {
                        outcome = insert(engine, table, keys);
                    }
                }
            });
            for (half, table) in halves[2 * number..].iter().zip(tables) {
                *half.write().unwrap_or_else(PoisonError::into_inner) = table;
            }
            outcome
        })?;
        self.tables = halves;
        Ok(())
    }

    /// Sorts `keys` by table into `sorted`, and passes each table its own.
    fn by_table(
        &self,
        engine: &TableEngine<K>,
        keys: &[K],
        sorted: &mut Vec<K>,
        mut visit: impl FnMut(&RwLock<Option<Table<K>>>, &[K]) -> Step,
    ) -> Step {
        let (order, bits) = (engine.order, self.bits());
        let table_of = |&key: &K| Span::index_of(order.place(key), bits);
        let bounds =
            |(first, last): (usize, usize), table: usize| (first.min(table), last.max(table));
        let (first, last) = keys.iter().map(table_of).fold((self.tables.len() - 1, 0), bounds);
        if first >= last {
            return visit(&self.tables[first], keys);
        }
        let mut ends = vec![0; last - first + 2];
        keys.iter().for_each(|key| ends[table_of(key) - first + 1] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        sorted.resize(keys.len(), K::ZERO);
        for key in keys {
            let end = &mut ends[table_of(key) - first];
            sorted[*end] = *key;
            *end += 1;
        }
        let mut start = 0;
        for (table, &end) in self.tables[first..=last].iter().zip(&ends) {
            if end > start {
                visit(table, &sorted[start..end])?;
            }
            start = end;
        }
        Ok(())
    }
}

/// The slots of an index table for `keys` keys. It runs fuller than a shard's, to save memory.
fn index_slots(keys: u64) -> u64 {
    (keys * 3 / 2).next_power_of_two().max(16)
}

/// An empty table for `keys` keys, or `None` if the pool cannot keep one and the store will serve.
fn new_table<K: Key>(engine: &TableEngine<K>, keys: u64) -> Step<Option<Table<K>>> {
    match engine.pool.keep(engine.pool.blocks_for(index_slots(keys))) {
        None if engine.store.is_none() => Err(Limit::Memory.into()),
        blocks => Ok(blocks.map(KeyTable::in_blocks)),
    }
}

/// Adds `keys` to the table in `slot`, if it has one, and replaces a table that they would overfill.
fn insert<K: Key>(engine: &TableEngine<K>, slot: &mut Option<Table<K>>, keys: &[K]) -> Step {
    if let Some(old) = slot.take_if(|table| table.len() + keys.len() >= table.capacity()) {
        *slot = new_table(engine, (old.len() + keys.len()) as u64)?;
        if let Some(table) = slot {
            old.visit(|keys| table.load(keys).expect(FITS));
        }
    }
    if let Some(table) = slot {
        table.load(keys).expect(FITS);
    }
    Ok(())
}

/// Replaces `low` and `high` by the two sorts of `keys`, without a branch.
fn partition<K: Key>(
    keys: &[K],
    is_high: impl Fn(&K) -> bool,
    low: &mut Vec<K>,
    high: &mut Vec<K>,
) {
    low.resize(keys.len(), K::ZERO);
    high.resize(keys.len(), K::ZERO);
    let mut highs = 0;
    for (index, key) in keys.iter().enumerate() {
        (low[index - highs], high[highs]) = (*key, *key);
        highs += usize::from(is_high(key));
    }
    low.truncate(keys.len() - highs);
    high.truncate(highs);
}

/// A [`KeySet`], or a single layer, that is open for searching.
pub(super) struct SetView<'a, K> {
    engine: &'a TableEngine<'a, K>,
    index: Option<&'a Index<K>>,
    /// Empty if the index has all its tables.
    runs: Vec<View<'a, K>>,
}

impl<'a, K: Key> SetView<'a, K> {
    pub fn of_set(engine: &'a TableEngine<'a, K>, set: &'a KeySet<K>) -> Step<Self> {
        let index = set.index.as_ref();
        let is_indexed = index.is_some_and(|index| index.covers(Span::ALL));
        Ok(Self { engine, index, runs: engine.views(if is_indexed { &[] } else { set.runs() })? })
    }

    pub fn of_layer(engine: &'a TableEngine<'a, K>, layer: &'a Layer<K>) -> Step<Self> {
        Ok(Self { engine, index: None, runs: engine.views([layer])? })
    }

    /// How many keys a search of every span may have to read.
    pub fn streamed(&self) -> u64 {
        self.runs.iter().map(|run| run.estimate(Span::ALL)).sum()
    }

    /// Keeps those of `worker.fresh`, all in `span`, that are in the set, or else those that are not.
    pub fn retain<const PRESENT: bool>(&self, span: Span, worker: &mut Worker<K>) -> Step {
        let Worker { table, fresh, sifted, decoded, .. } = worker;
        if fresh.is_empty() {
            return Ok(());
        }
        if let Some(index) = self.index.filter(|index| self.runs.is_empty() || index.covers(span)) {
            decoded.clear();
            index.by_table(self.engine, fresh, sifted, |table, keys| {
                let table = table.read().unwrap_or_else(PoisonError::into_inner);
                match &*table {
                    Some(table) => table.sift::<PRESENT>(keys, decoded),
                    None => decoded.extend(keys.iter().filter(|_| !PRESENT)),
                }
                Ok(())
            })?;
            std::mem::swap(fresh, decoded);
            return Ok(());
        }
        // The runs may be far larger than memory, so they pass through a table of the fresh keys.
        let slots = slots_for(fresh.len() as u64 * 2 / 3 + 1);
        table.reset(slots, self.engine.budget.table);
        table.load(fresh).expect(FITS);
        sifted.clear();
        for run in &self.runs {
            run.read(span, decoded, &mut |keys| {
                table.sift::<true>(keys, sifted);
                self.engine.watch.check()
            })?;
        }
        if !PRESENT {
            table.reset(slots, self.engine.budget.table);
            table.load(sifted).expect(FITS);
            sifted.clear();
            table.sift::<false>(fresh, sifted);
        }
        std::mem::swap(fresh, sifted);
        Ok(())
    }
}
