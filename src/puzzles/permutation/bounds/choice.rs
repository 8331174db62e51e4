//! Chooses the patterns of a given size for any definition.
//!
//! A few recipes each fill the size with factors. The best pattern is the one with the least share of
//! its states close to the goal, since those are the states that a search cannot prune.

use hashbrown::{HashMap, HashSet};

use crate::puzzles::permutation::layout::{Cell, Orbit};
use crate::puzzles::permutation::product::factor::{Aspect, Factor, MOST_STATES, MOST_WORK, Sight};
use crate::puzzles::permutation::product::{MOST_FACTORS, Solved};
use crate::puzzles::permutation::symmetry::Group;

/// The most patterns of one size.
const MOST_PATTERNS: usize = 3;
/// About how many states count as close to the goal, and the most cells that they may have in all.
const NEAR_STATES: usize = 1000;
const NEAR_CELLS: usize = 1 << 19;
/// The [work](MOST_WORK) that a factor may take for each rank of its pattern, and for any pattern.
/// With more, listing the factors of a puzzle with many moves would take longer than the search.
const WORK_PER_RANK: f64 = 4.0;
const LEAST_WORK: f64 = (1 << 24) as f64;
/// The most orbits that recipes begin with.
const MOST_BEGINNINGS: usize = 6;

/// A factor that is yet to be listed.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Part {
    aspect: Aspect,
    orbit: usize,
    kinds: Vec<usize>,
}

/// What a pattern is filled with.
#[derive(Clone, Copy, PartialEq)]
enum Recipe {
    Pieces,
    /// The twists of whole orbits, and then this aspect of some pieces.
    TwistsAnd(Aspect),
}

const RECIPES: [Recipe; 3] =
    [Recipe::Pieces, Recipe::TwistsAnd(Aspect::Places), Recipe::TwistsAnd(Aspect::Set)];

pub(super) struct Chooser<'a> {
    solved: &'a Solved,
    group: Option<&'a Group>,
    /// The memory for the factors of all patterns, and before them for `near`.
    bytes: usize,
    near: Vec<Vec<Cell>>,
    /// What each part sees in each of `near`, as a sum.
    sums: HashMap<Part, Vec<u64>>,
}

impl<'a> Chooser<'a> {
    pub fn new(solved: &'a Solved, group: Option<&'a Group>, bytes: u64) -> Self {
        let Solved { layout, mover, goal, .. } = solved;
        let bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
        let near_cells = NEAR_CELLS.min(bytes / (4 * size_of::<Cell>()));
        let (mut near, mut done) = (vec![goal.clone()], 0);
        let mut seen = HashSet::<Vec<u64>>::from_iter([layout.pack_words(goal)]);
        while done < near.len().min(NEAR_STATES) && near.len() < NEAR_STATES {
            for index in std::mem::replace(&mut done, near.len())..near.len() {
                for effect in mover.effects.iter().take(near_cells / goal.len() / done) {
                    let next = layout.apply(effect, &near[index]);
                    near.extend(seen.insert(layout.pack_words(&next)).then_some(next));
                }
            }
        }
        Self { solved, group, bytes, near, sums: HashMap::new() }
    }

    /// Patterns of at most about `size` ranks, each as the texts of its factors. Together with their
    /// symmetric images they follow every piece, if so few can.
    pub fn patterns(mut self, size: f64) -> Vec<Vec<String>> {
        let orbits = &self.solved.layout.orbits;
        let mut followed = Vec::from_iter(orbits.iter().map(|it| vec![false; it.kinds.len()]));
        let (mut patterns, mut recipes) = (Vec::new(), &RECIPES[..]);
        while patterns.len() < MOST_PATTERNS {
            let open = (0..orbits.len()).filter(|&orbit| followed[orbit].contains(&false));
            let mut best: Option<(f64, Vec<Part>)> = None;
            for first in open.take(MOST_BEGINNINGS) {
                for parts in self.candidates(recipes, first, &followed, size) {
                    let share = self.near_share(&parts);
                    if best.as_ref().is_none_or(|(least, _)| share < *least) {
                        best = Some((share, parts));
                    }
                }
            }
            let Some((_, parts)) = best else { break };
            parts
                .iter()
                .filter(|it| it.aspect != Aspect::Twists)
                .for_each(|it| self.follow(it, &mut followed));
            // Patterns that share their twists would mostly prune the same states.
            if parts.iter().filter(|part| part.aspect == Aspect::Twists).count() > 1 {
                recipes = &RECIPES[..1];
            }
            patterns.push(parts.iter().map(|part| self.text(part)).collect());
        }
        patterns
    }

    /// The patterns that begin with the orbit `first`, and follow a piece that is not yet `followed`.
    fn candidates(
        &self,
        recipes: &[Recipe],
        first: usize,
        followed: &[Vec<bool>],
        size: f64,
    ) -> Vec<Vec<Part>> {
        let orders =
            Vec::from_iter(followed.iter().enumerate().map(|(orbit, it)| self.orders(orbit, it)));
        let filled = recipes.iter().flat_map(|&recipe| (0..3).map(move |order| (recipe, order)));
        let filled =
            filled.map(|(recipe, order)| self.fill(recipe, first, &|it| &orders[it][order], size));
        let is_new = |part: &Part| {
            part.aspect != Aspect::Twists
                && part.kinds.iter().any(|&kind| !followed[part.orbit][kind])
        };
        filled.filter(|parts| parts.iter().any(is_new)).collect()
    }

    /// Three orders in which to take the kinds of `orbit`: as defined, backwards, and so that few moves
    /// touch them at the goal. Those that are `followed` come last.
    fn orders(&self, orbit: usize, followed: &[bool]) -> [Vec<usize>; 3] {
        let Solved { layout, mover, goal, .. } = self.solved;
        let mut moves = vec![vec![false; mover.effects.len()]; followed.len()];
        for cell in layout.orbits[orbit].cells.clone() {
            let effects = moves[goal[cell].kind].iter_mut().zip(&mover.effects);
            effects.for_each(|(touches, it)| *touches |= usize::from(it.0[cell].from) != cell);
        }
        let (mut left, mut close) = (Vec::from_iter(0..followed.len()), Vec::new());
        let mut touching = vec![false; mover.effects.len()];
        while !left.is_empty() {
            let added = |kind: usize| {
                moves[kind].iter().zip(&touching).filter(|(new, old)| new > old).count()
            };
            let next =
                (0..left.len()).min_by_key(|&index| (followed[left[index]], added(left[index])));
            let kind = left.remove(next.unwrap_or(0));
            touching.iter_mut().zip(&moves[kind]).for_each(|(old, new)| *old |= new);
            close.push(kind);
        }
        let all = 0..followed.len();
        [all.clone().collect(), all.rev().collect(), close].map(|order: Vec<usize>| {
            let (late, early): (Vec<_>, Vec<_>) =
                order.into_iter().partition(|&kind| followed[kind]);
            [early, late].concat()
        })
    }

    /// The factors of `recipe` that fit in `room` ranks, from the orbit `first` on.
    fn fill<'o>(
        &self,
        recipe: Recipe,
        first: usize,
        order: &dyn Fn(usize) -> &'o Vec<usize>,
        mut room: f64,
    ) -> Vec<Part> {
        let orbits = &self.solved.layout.orbits;
        let (in_turn, mut parts) = ((first..orbits.len()).chain(0..first), Vec::new());
        let whole = |aspect, orbit: usize| Part {
            aspect,
            orbit,
            kinds: (0..orbits[orbit].kinds.len()).collect(),
        };
        let most = Vec::from_iter(orbits.iter().map(|orbit| self.most_states(orbit, room)));
        let fits = |part: &Part, room: f64| self.count(part) <= room.min(most[part.orbit]);
        let mut add = |part: Part, room: &mut f64| {
            let is_added =
                parts.len() < MOST_FACTORS && fits(&part, *room) && self.count(&part) > 1.0;
            if is_added {
                *room /= self.count(&part);
                parts.push(part);
            }
            is_added
        };
        for orbit in in_turn.clone().filter(|_| recipe != Recipe::Pieces) {
            add(whole(Aspect::Twists, orbit), &mut room);
        }
        for orbit in in_turn {
            let [places, twists] = [Aspect::Places, Aspect::Twists].map(|it| whole(it, orbit));
            if recipe == Recipe::Pieces
                && fits(&places, room)
                && fits(&twists, room / self.count(&places))
            {
                add(places, &mut room);
                add(twists, &mut room);
                continue;
            }
            let aspect =
                if let Recipe::TwistsAnd(aspect) = recipe { aspect } else { Aspect::Pieces };
            let mut left = &order(orbit)[..];
            loop {
                let part = |count: usize| Part { aspect, orbit, kinds: left[..count].to_vec() };
                let most = if aspect == Aspect::Set { left.len() / 2 } else { left.len() };
                let count = (1..=most).take_while(|&count| fits(&part(count), room)).count();
                if !add(part(count), &mut room) || aspect == Aspect::Set {
                    break;
                }
                left = &left[count..];
            }
        }
        parts
    }

    /// The most states of a factor of `orbit`, in a pattern of `size` ranks.
    fn most_states(&self, orbit: &Orbit, size: f64) -> f64 {
        let (cells, moves) = (orbit.cells.len(), self.solved.mover.effects.len());
        let work = (WORK_PER_RANK * size).clamp(LEAST_WORK, MOST_WORK as f64) as usize;
        let bytes = self.bytes / (MOST_PATTERNS * MOST_FACTORS);
        MOST_STATES.min(work / (cells * moves)).min(bytes / Factor::state_bytes(cells, moves))
            as f64
    }

    /// About the states of `part`.
    fn count(&self, &Part { aspect, orbit, ref kinds }: &Part) -> f64 {
        let Solved { layout, mover, .. } = self.solved;
        let (orbit, kinds) = (&layout.orbits[orbit], || kinds.iter().copied());
        let keeps_sum = || {
            let twists = mover.effects.iter().map(|it| &it.0[orbit.cells.clone()]);
            let mut sums =
                twists.map(|all| all.iter().map(|it| usize::from(it.twist)).sum::<usize>());
            orbit.twists_alike() && sums.all(|sum| sum % usize::from(orbit.modulus) == 0)
        };
        match aspect {
            Aspect::Pieces => orbit.placements(kinds()) * orbit.twistings(kinds()),
            Aspect::Places => orbit.placements(kinds()),
            Aspect::Set => subsets(orbit, kinds()),
            Aspect::Twists if keeps_sum() => orbit.twistings(kinds()) / f64::from(orbit.modulus),
            Aspect::Twists => {
                orbit.twistings(kinds())
                    * subsets(orbit, kinds().filter(|&it| orbit.is_twisted(it)))
            }
        }
    }

    /// The share of the states of a pattern that are close to the goal.
    fn near_share(&mut self, parts: &[Part]) -> f64 {
        let (layout, mut sums) = (&self.solved.layout, vec![0_u64; self.near.len()]);
        for part in parts {
            let own = self.sums.entry(part.clone()).or_insert_with(|| {
                let is_listed = |orbit, kind| orbit == part.orbit && part.kinds.contains(&kind);
                let sight = Sight::new(layout, part.aspect, &is_listed);
                let sum = |cells: &Vec<Cell>| {
                    let own = layout.orbits[part.orbit].cells.clone();
                    own.fold(0_u64, |sum, it| sum.wrapping_add(sight.term(layout, it, cells[it])))
                };
                self.near.iter().map(sum).collect()
            });
            sums.iter_mut().zip(own).for_each(|(sum, own)| *sum = sum.rotate_left(1) ^ *own);
        }
        // Factors of one orbit cannot put their pieces in the same cells.
        let mut states: f64 = parts.iter().map(|part| self.count(part)).product();
        for (index, orbit) in layout.orbits.iter().enumerate() {
            let placing = |it: &&Part| {
                it.orbit == index && matches!(it.aspect, Aspect::Pieces | Aspect::Places)
            };
            let apart = parts.iter().filter(placing).map(|it| it.kinds.iter().copied());
            states *= orbit.placements(apart.clone().flatten());
            states /= apart.map(|kinds| orbit.placements(kinds)).product::<f64>();
        }
        HashSet::<u64>::from_iter(sums).len() as f64 / states
    }

    /// Marks the pieces of `part` as `followed`, with their symmetric images.
    fn follow(&self, part: &Part, followed: &mut [Vec<bool>]) {
        let Solved { layout, goal, .. } = self.solved;
        let cells = layout.orbits[part.orbit]
            .cells
            .clone()
            .filter(|&it| part.kinds.contains(&goal[it].kind));
        let mut mark = |cell: usize| followed[layout.fields[cell].orbit][goal[cell].kind] = true;
        cells.clone().for_each(&mut mark);
        for placing in
            self.group.iter().flat_map(|group| (0..group.count()).map(|it| group.placing(it)))
        {
            cells.clone().for_each(|cell| mark(placing(cell, goal[cell]).0));
        }
    }

    fn text(&self, Part { aspect, orbit, kinds }: &Part) -> String {
        let set = &self.solved.position.definition().sets[self.solved.set_of(*orbit)];
        let pieces = &self.solved.layout.orbits[*orbit].kinds;
        let is_listed = |number: &u16| kinds.iter().any(|&kind| pieces[kind].number == *number);
        let numbers = Vec::from_iter((0..set.slots as u16).filter(is_listed));
        let ranges = numbers.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
            [first, .., last] => format!("{}-{}", first + 1, last + 1),
            _ => (run[0] + 1).to_string(),
        });
        format!("{}({}:{})", aspect.name(), set.name, Vec::from_iter(ranges).join(","))
    }
}

/// The sets of cells that the pieces of these `kinds` can be in.
fn subsets(orbit: &Orbit, kinds: impl Iterator<Item = usize>) -> f64 {
    let pieces: usize = kinds.map(|kind| orbit.counts[kind]).sum();
    (0..pieces).map(|it| (orbit.cells.len() - it) as f64 / (it + 1) as f64).product()
}
