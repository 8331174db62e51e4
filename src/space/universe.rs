//! Every layout of a board, reachable or not, as a list of tasks that a census works through.

use crate::sort::ColdSort;
use std::cmp::Reverse;

/// A layout in its universe's own code. Equally hard layouts are listed in the order of these bytes.
pub(crate) type Code = Vec<u8>;

/// Numbered tasks, each closed under moves, that hold every layout once between them. A task may
/// stand for its mirror images too, and then counts them.
pub(crate) trait Universe: Sync {
    /// Text that differs whenever the rules, the tasks or the meaning of a [`Code`] differ.
    fn identity(&self) -> String;

    /// The layouts of all tasks, counted without visiting them.
    fn layouts(&self) -> u64;

    fn tasks(&self) -> u64;

    /// The most layouts that one visit stands for.
    fn symmetry_order(&self) -> usize;

    /// About the most memory that one runner takes.
    fn runner_bytes(&self) -> u64;

    /// False if its tasks search only the layouts that can reach a goal, and so count no components.
    fn counts_components(&self) -> bool {
        true
    }

    fn runner(&self) -> Box<dyn TaskRunner + '_>;
}

/// Runs tasks on one thread, and keeps its working memory from one to the next.
pub(crate) trait TaskRunner: Send {
    /// Adds all of `task` to `result`. It must call `must_stop` several times a second, and may give
    /// up once that returns true. The result is then discarded.
    fn run(&mut self, task: u64, result: &mut TaskResult, must_stop: &dyn Fn() -> bool);
}

/// What a task has found, with the settings that say which layouts to keep.
#[derive(Clone, Default)]
pub(crate) struct TaskResult {
    pub tally: Tally,
    /// In an order that depends on the task alone.
    pub records: Vec<Record>,
    /// The least distance of a record, if any are wanted.
    pub records_from: Option<usize>,
    /// How many of the hardest layouts to keep.
    pub top: usize,
    /// No layout nearer the goal than this can be among the hardest.
    pub listed_from: usize,
    /// The memory that the runner may take, and whether it gave up for want of more.
    pub room: u64,
    pub lacks_room: bool,
}

/// Counts of real layouts, whatever symmetry was used. Tallies merge in any order and grouping.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub layouts: u64,
    pub components: u64,
    /// The size of the largest component.
    pub largest: u64,
    pub solvable_components: u64,
    /// The solvable layouts at each distance from the goal. The last entry is not zero.
    pub histogram: Vec<u64>,
    /// The solvable components whose hardest layout needs every piece to be as hard.
    pub minimal: u64,
    /// The longest of all shortest paths, if it is asked for.
    pub diameter: usize,
    /// Distances and layouts: at least the hardest, and after [`trim`](Self::trim) only those.
    pub hardest: Vec<(usize, Code)>,
    /// The hardest layouts of each class, if there are classes: numbers of pieces, or goals.
    pub classes: Vec<Option<Hardest>>,
    /// Of the pairs of layouts that are `diameter` apart, the first.
    pub diameter_ends: Option<[Code; 2]>,
}

/// The layouts at the greatest distance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Hardest {
    pub distance: usize,
    pub count: u64,
    pub first: Code,
}

/// The hardest layout of one component.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub distance: usize,
    /// The layouts in its component.
    pub component: u64,
    pub layout: Code,
}

impl TaskResult {
    /// Whether [`list`](Self::list) could keep a layout at `distance`.
    #[inline]
    pub fn lists(&self, distance: usize) -> bool {
        self.top > 0 && distance >= self.listed_from
    }

    /// Offers a layout for the list of the hardest. Each real layout is to be offered only once.
    pub fn list(&mut self, distance: usize, layout: Code) {
        self.tally.hardest.push((distance, layout));
        if self.tally.hardest.len() / 2 >= self.top {
            self.tally.trim(self.top);
            self.listed_from = self.listed_from.max(self.tally.listed_from(self.top));
        }
    }

    /// Whether a component whose hardest layout lies at `distance` belongs in the records.
    #[inline]
    pub fn records(&self, distance: usize) -> bool {
        self.records_from.is_some_and(|least| distance >= least)
    }
}

impl Tally {
    /// Counts `copies` components of `size` layouts each.
    #[inline]
    pub fn add_components(&mut self, size: u64, copies: u64, is_solvable: bool) {
        self.layouts += size * copies;
        self.components += copies;
        self.largest = self.largest.max(size);
        self.solvable_components += copies * u64::from(is_solvable);
    }

    /// Counts `layouts`, which are more than none, at `distance` from the goal.
    #[inline]
    pub fn add_distance(&mut self, distance: usize, layouts: u64) {
        if self.histogram.len() <= distance {
            self.histogram.resize(distance + 1, 0);
        }
        self.histogram[distance] += layouts;
    }

    /// Whether layouts of `class` at `distance` are as hard as any so far.
    #[inline]
    pub fn is_hardest_of(&self, class: usize, distance: usize) -> bool {
        self.classes.get(class).and_then(Option::as_ref).is_none_or(|it| distance >= it.distance)
    }

    /// Counts `layouts` of `class`, unless harder ones are known.
    pub fn add_to_class(&mut self, class: usize, layouts: Hardest) {
        self.classes.resize(self.classes.len().max(class + 1), None);
        match &mut self.classes[class] {
            Some(known) if known.distance > layouts.distance => {}
            Some(known) if known.distance == layouts.distance => {
                known.count += layouts.count;
                known.first = layouts.first.min(std::mem::take(&mut known.first));
            }
            other => *other = Some(layouts),
        }
    }

    /// Notes a shortest path of `length` moves between these `ends`.
    pub fn add_path(&mut self, length: usize, ends: Option<[Code; 2]>) {
        if length > self.diameter {
            (self.diameter, self.diameter_ends) = (length, ends);
        } else if length == self.diameter {
            self.diameter_ends = self.diameter_ends.take().into_iter().chain(ends).min();
        }
    }

    /// Adds `other`, and keeps the `top` hardest layouts of both.
    pub fn merge(&mut self, other: Self, top: usize) {
        self.layouts += other.layouts;
        self.components += other.components;
        self.largest = self.largest.max(other.largest);
        self.solvable_components += other.solvable_components;
        for (distance, layouts) in other.histogram.into_iter().enumerate() {
            self.add_distance(distance, layouts);
        }
        self.minimal += other.minimal;
        self.add_path(other.diameter, other.diameter_ends);
        for (class, layouts) in other.classes.into_iter().enumerate() {
            layouts.into_iter().for_each(|layouts| self.add_to_class(class, layouts));
        }
        if !other.hardest.is_empty() {
            self.hardest.extend(other.hardest);
            self.trim(top);
        }
    }

    /// Sorts the hardest layouts, the farthest first, and keeps `top` of them.
    pub fn trim(&mut self, top: usize) {
        self.hardest.cold_sort_by(|a, b| (Reverse(a.0), &a.1).cmp(&(Reverse(b.0), &b.1)));
        self.hardest.truncate(top);
    }

    /// The least distance that could still enter a trimmed list of `top` layouts.
    pub fn listed_from(&self, top: usize) -> usize {
        self.hardest.last().filter(|_| self.hardest.len() >= top).map_or(0, |last| last.0)
    }
}
