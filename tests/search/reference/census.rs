//! A census of sliding blocks: list every layout, and search each component on its own.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;

use statewave::Metric;

use super::blocks::{Board, place, shape};
use super::{DIRECTIONS, Point, add, points};

/// The first cell and the kind of each piece, sorted. Then comes [`END`], so that layouts sort in
/// the documented order of states.
type Layout = Vec<(Point, usize)>;
const END: (Point, usize) = ((i32::MAX, 0), 0);

/// The cells of each piece of a layout, in reading order.
pub type Drawing = Vec<Vec<Point>>;

#[derive(PartialEq)]
struct Kind {
    name: Option<char>,
    shape: Vec<Point>,
    horizontal_only: bool,
    vertical_only: bool,
}

/// Every layout of a board, with the moves between them.
pub struct Universe<'a> {
    board: &'a Board,
    kinds: Vec<Kind>,
    /// Sorted.
    layouts: Vec<Layout>,
}

/// One component.
pub struct Component {
    /// How many pieces it has of each kind.
    pub pieces: Vec<usize>,
    pub size: usize,
    /// The distance to the goal and the index of each layout, ascending. Empty if it is unsolvable.
    pub distances: Vec<(usize, usize)>,
    pub diameter: Option<usize>,
}

impl<'a> Universe<'a> {
    /// The layouts of the board's pieces, or of any that leave `empty` cells, unless it takes more
    /// than `effort` tries to list them.
    pub fn new(
        board: &'a Board,
        empty: Option<RangeInclusive<usize>>,
        mut effort: usize,
    ) -> Option<Self> {
        let (mut kinds, mut counts) = (Vec::new(), Vec::new());
        for piece in &board.pieces {
            let kind = Kind {
                name: board.is_named(piece).then_some(piece.label),
                shape: shape(&piece.cells),
                horizontal_only: piece.horizontal_only,
                vertical_only: piece.vertical_only,
            };
            match kinds.iter().position(|known| *known == kind) {
                Some(index) => counts[index] += 1,
                None => _ = (kinds.push(kind), counts.push(1)),
            }
        }
        let mut universe = Self { board, kinds, layouts: Vec::new() };
        let ground = Vec::from_iter(points(board.size).filter(|&cell| board.is_ground(cell)));
        let mut partials: Vec<Layout> = vec![Vec::new()];
        for (kind, &count) in counts.iter().enumerate() {
            let is_free = empty.is_some() && universe.kinds[kind].name.is_none();
            let mut grown = std::mem::take(&mut partials);
            for placed in 0.. {
                if is_free || placed == count {
                    partials.extend(grown.clone());
                }
                if grown.is_empty() || !is_free && placed == count {
                    break;
                }
                effort = effort.checked_sub(grown.len())?;
                let grow = |partial: &Layout| {
                    let last = partial.last().filter(|last| last.1 == kind).map(|last| last.0);
                    let taken = universe.covered(partial);
                    let firsts = ground.iter().filter(|&&first| Some(first) > last);
                    let firsts = firsts.filter(|&&first| universe.fits(kind, first, &taken));
                    Vec::from_iter(firsts.map(|&first| [&partial[..], &[(first, kind)]].concat()))
                };
                grown = grown.iter().flat_map(grow).collect();
            }
        }
        effort.checked_sub(partials.len())?;
        if let Some(empty) = empty {
            partials.retain(|it| empty.contains(&(ground.len() - universe.covered(it).len())));
        }
        for layout in &mut partials {
            layout.push(END);
            layout.sort_unstable();
        }
        partials.sort_unstable();
        universe.layouts = partials;
        Some(universe)
    }

    pub fn len(&self) -> usize {
        self.layouts.len()
    }

    pub fn drawing(&self, index: usize) -> Drawing {
        self.pieces(&self.layouts[index]).collect()
    }

    fn pieces(&self, layout: &[(Point, usize)]) -> impl Iterator<Item = Vec<Point>> {
        let pieces = layout.iter().filter(|&&piece| piece != END);
        pieces.map(|&(first, kind)| place(&self.kinds[kind].shape, first))
    }

    fn covered(&self, layout: &[(Point, usize)]) -> Vec<Point> {
        self.pieces(layout).flatten().collect()
    }

    fn fits(&self, kind: usize, first: Point, taken: &[Point]) -> bool {
        let Kind { name, shape, .. } = &self.kinds[kind];
        shape.iter().map(|&offset| add(first, offset)).all(|cell| {
            self.board.is_ground(cell)
                && !taken.contains(&cell)
                && (name.is_some() || !self.board.gates.contains(&cell))
        })
    }

    fn moves(&self, layout: &Layout) -> Vec<usize> {
        let mut moves = Vec::new();
        for (index, &(origin, kind)) in layout[..layout.len() - 1].iter().enumerate() {
            let taken = self.covered(&[&layout[..index], &layout[index + 1..]].concat());
            let (mut reached, mut open) = (BTreeSet::from([origin]), vec![(origin, None)]);
            while let Some((from, came)) = open.pop() {
                for (_, offset) in DIRECTIONS {
                    let Kind { horizontal_only, vertical_only, .. } = self.kinds[kind];
                    let is_locked = if offset.0 == 0 { vertical_only } else { horizontal_only };
                    let may_go_on = match self.board.metric {
                        Metric::Step => came.is_none(),
                        Metric::Slide => came.is_none_or(|came| came == offset),
                        _ => true,
                    };
                    let to = add(from, offset);
                    if may_go_on && !is_locked && self.fits(kind, to, &taken) && reached.insert(to)
                    {
                        open.push((to, Some(offset)));
                        let mut next = layout.clone();
                        next[index].0 = to;
                        next.sort_unstable();
                        moves.push(self.layouts.binary_search(&next).unwrap());
                    }
                }
            }
        }
        moves
    }

    fn is_goal(&self, layout: &Layout) -> bool {
        let is_filled = |(label, cells): &(char, Vec<Point>)| {
            let name = self.kinds.iter().find_map(|kind| kind.name.filter(|name| name == label));
            let mut kinds = layout.iter().zip(self.pieces(layout));
            kinds.any(|(&(_, kind), own)| own == *cells && self.kinds[kind].name == name)
        };
        self.board.goals.iter().any(|targets| targets.iter().all(is_filled))
    }

    /// Every component. Its diameter, if wanted, comes of a search from each of its layouts.
    pub fn components(&self, with_diameter: bool) -> Vec<Component> {
        let moves = Vec::from_iter(self.layouts.iter().map(|layout| self.moves(layout)));
        let (mut components, mut seen) = (Vec::new(), vec![false; self.len()]);
        for seed in 0..self.len() {
            if seen[seed] {
                continue;
            }
            let members = Vec::from_iter(search(&moves, &[seed]).into_iter().map(|found| found.1));
            members.iter().for_each(|&member| seen[member] = true);
            let goals = members.iter().copied().filter(|&it| self.is_goal(&self.layouts[it]));
            let eccentricity = |&member: &usize| search(&moves, &[member]).pop().unwrap().0;
            let pieces = &self.layouts[seed][..self.layouts[seed].len() - 1];
            let count = |kind| pieces.iter().filter(|piece| piece.1 == kind).count();
            components.push(Component {
                pieces: (0..self.kinds.len()).map(count).collect(),
                size: members.len(),
                distances: search(&moves, &Vec::from_iter(goals)),
                diameter: with_diameter.then(|| members.iter().map(eccentricity).max().unwrap()),
            });
        }
        components
    }
}

/// The distance from `sources` and the index of each layout that they reach, ascending.
fn search(moves: &[Vec<usize>], sources: &[usize]) -> Vec<(usize, usize)> {
    let mut distances: HashMap<_, _> = sources.iter().map(|&source| (source, 0)).collect();
    let mut queue = VecDeque::from_iter(sources.iter().copied());
    while let Some(layout) = queue.pop_front() {
        let further = distances[&layout] + 1;
        for &next in &moves[layout] {
            distances.entry(next).or_insert_with(|| {
                queue.push_back(next);
                further
            });
        }
    }
    let mut found = Vec::from_iter(distances.into_iter().map(|(at, distance)| (distance, at)));
    found.sort_unstable();
    found
}

/// The fewest moves that bring piece 0 of `pieces` to `goal`, on a bare board of `size`.
///
/// It is for components too large for [`Universe`]: a piece is a mask over rows of seven cells, with
/// a border all round.
pub fn fewest_moves(size: Point, pieces: &Drawing, goal: &[Point]) -> Option<usize> {
    let mask =
        |cells: &[Point]| cells.iter().map(|cell| 1 << (7 * cell.0 + cell.1 + 8)).sum::<u64>();
    let (border, goal) = (!mask(&Vec::from_iter(points(size))), mask(goal));
    let mut layer = vec![Vec::from_iter(pieces.iter().map(|cells| mask(cells)))];
    layer[0][1..].sort_unstable();
    let mut seen = HashSet::from([layer[0].clone()]);
    for moves in 0.. {
        if layer.is_empty() || layer.iter().any(|layout| layout[0] == goal) {
            return (!layer.is_empty()).then_some(moves);
        }
        for layout in std::mem::take(&mut layer) {
            let taken = border + layout.iter().sum::<u64>();
            for (index, &piece) in layout.iter().enumerate() {
                let (mut places, mut done) = (vec![piece], 0);
                while let Some(&from) = places.get(done) {
                    for to in [from << 1, from >> 1, from << 7, from >> 7] {
                        if to & (taken - piece) == 0 && !places.contains(&to) {
                            places.push(to);
                            let mut next = layout.clone();
                            next[index] = to;
                            next[1..].sort_unstable();
                            layer.extend(seen.insert(next.clone()).then_some(next));
                        }
                    }
                    done += 1;
                }
            }
        }
    }
    None
}
