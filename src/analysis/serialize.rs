//! Results as maps of named fields. The command line's JSON is made of these, and scripts depend on
//! every name.

use serde::ser::{Serialize, SerializeMap, SerializeSeq, Serializer};

use super::{
    Answer, Enumeration, Findings, Hardest, Limit, Position, Run, Solution, Tabulation, Verdict,
};

/// A result whose fields can be added to a map that has others.
pub trait Fields {
    fn add_to<M: SerializeMap>(&self, map: &mut M, extras: &Extras) -> Result<(), M::Error>;
}

/// What the caller of a search knows, and its result does not. The default adds no field.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub peak_memory_bytes: Option<u64>,
    /// Whether an enumeration began at every symmetric image of the start.
    pub from_all_images: Option<bool>,
    /// Which of these fields were asked for. Such a field is null if it has no value, and any other
    /// is absent then.
    pub solutions: bool,
    pub minimal: bool,
    pub diameter: bool,
    pub goals: bool,
    pub hardest_by_pieces: bool,
}

/// Adds an entry for each `"name": value`, or for each `"name" if condition => value`.
macro_rules! add {
    ($map:ident, $($name:literal: $value:expr),+ $(,)?) => {{
        $($map.serialize_entry($name, &$value)?;)+
    }};
    ($map:ident, $name:literal if $condition:expr => $value:expr) => {
        if $condition {
            $map.serialize_entry($name, &$value)?;
        }
    };
}

impl Fields for Run {
    fn add_to<M: SerializeMap>(&self, map: &mut M, extras: &Extras) -> Result<(), M::Error> {
        add!(map,
            "engine": self.engine.name(),
            "threads": self.threads,
            "ranks": self.ranks,
            "complete": self.is_complete(),
            "stopped_by": self.stopped_by,
            "seconds": self.elapsed.as_secs_f64(),
        );
        let peak = extras.peak_memory_bytes;
        add!(map, "peak_memory_bytes" if peak.is_some() => peak);
        add!(map, "spilled_bytes": self.spilled_bytes, "resumed_from": self.resumed_from);
        Ok(())
    }
}

impl<K: Serialize> Fields for Enumeration<K> {
    fn add_to<M: SerializeMap>(&self, map: &mut M, extras: &Extras) -> Result<(), M::Error> {
        self.run.add_to(map, extras)?;
        add!(map,
            "states": self.states,
            "classes": self.run.classes,
            "symmetry_order": self.run.symmetry_order,
        );
        add!(map, "from_all_images" if extras.from_all_images.is_some() => extras.from_all_images);
        add!(map,
            "radius": self.radius,
            "mean": self.mean(),
            "deviation": self.deviation(),
            "widest": self.widest,
            "widest_depth": self.widest_depth,
            "arcs": self.arcs,
            "branching": self.branching,
            "goal_states": self.goal_states,
            "optimal": self.optimal,
            "layers": self.layers,
        );
        add_positions(map, self.positions.as_deref())
    }
}

impl<K> Fields for Solution<K> {
    fn add_to<M: SerializeMap>(&self, map: &mut M, extras: &Extras) -> Result<(), M::Error> {
        self.run.add_to(map, extras)?;
        add!(map, "solvable": self.solvable, "length": self.length, "lower_bound": self.lower_bound);
        add!(map, "solutions" if extras.solutions || self.solutions.is_some() => self.solutions);
        add!(map, "nodes" if self.nodes.is_some() => self.nodes);
        let table_seconds = self.table_time.map(|time| time.as_secs_f64());
        add!(map, "table_seconds" if table_seconds.is_some() => table_seconds);
        add!(map, "moves": self.move_names().map(Sequence));
        Ok(())
    }
}

impl<K: Serialize> Fields for Hardest<K> {
    fn add_to<M: SerializeMap>(&self, map: &mut M, extras: &Extras) -> Result<(), M::Error> {
        self.run.add_to(map, extras)?;
        add!(map,
            "states": self.states,
            "distance": self.distance,
            "count": self.count,
            "dead": self.dead,
            "histogram": self.histogram,
        );
        add_positions(map, self.positions.as_deref())
    }
}

impl<K: Serialize> Fields for Answer<K> {
    fn add_to<M: SerializeMap>(&self, map: &mut M, extras: &Extras) -> Result<(), M::Error> {
        match self {
            Self::Enumeration(enumeration) => enumeration.add_to(map, extras),
            Self::Solution(solution) => solution.add_to(map, extras),
            Self::Hardest(hardest) => hardest.add_to(map, extras),
        }
    }
}

impl<P: Serialize> Fields for Findings<P> {
    fn add_to<M: SerializeMap>(&self, map: &mut M, extras: &Extras) -> Result<(), M::Error> {
        self.run.add_to(map, extras)?;
        let totals = self.totals.as_ref();
        let counted = totals.filter(|_| self.hardest_by_pieces.is_none());
        add!(map,
            "layouts": self.layouts,
            "surveyed_layouts": self.surveyed,
            "piece_sets": self.piece_sets.as_ref().map(Vec::len),
            "symmetry_order": self.run.symmetry_order,
            "components": counted.map(|totals| totals.components),
            "largest": counted.map(|totals| totals.largest),
            "solvable_layouts": totals.and_then(|totals| totals.solvable_layouts),
            "solvable_components": totals.and_then(|totals| totals.solvable_components),
        );
        let minimal = totals.and_then(|totals| totals.minimal);
        add!(map, "minimal" if extras.minimal || minimal.is_some() => minimal);
        let diameter = totals.and_then(|totals| totals.diameter);
        add!(map, "diameter" if extras.diameter || diameter.is_some() => diameter);
        add!(map, "diameter_puzzle" if extras.diameter || diameter.is_some() => self.diameter_puzzle);
        add!(map,
            "distance": totals.and_then(|totals| totals.distance),
            "count": totals.and_then(|totals| totals.count),
            "histogram": self.histogram,
        );
        if extras.hardest_by_pieces || self.hardest_by_pieces.is_some() {
            let all = self.hardest_by_pieces.as_ref().map(|all| all.iter().map(Option::as_ref));
            add!(map,
                "hardest_by_pieces": all.clone().map(|all| Sequence(all.map(|it| Some(it?.distance)))),
                "positions_by_pieces": all.map(|all| Sequence(all.map(|it| Some(&it?.state)))),
            );
        }
        add!(map, "goals" if extras.goals || self.goals.is_some() => self.goals);
        let best =
            self.best_so_far.as_ref().map(|it| Best { distance: it.distance, position: &it.state });
        add!(map, "best_so_far" if !self.run.is_complete() => best);
        add_positions(map, self.positions.as_deref())
    }
}

/// The hardest layout that a stopped census found.
#[derive(serde::Serialize)]
struct Best<'a, P> {
    distance: usize,
    position: &'a P,
}

impl Fields for Tabulation {
    fn add_to<M: SerializeMap>(&self, map: &mut M, extras: &Extras) -> Result<(), M::Error> {
        self.run.add_to(map, extras)?;
        let table = self.table.as_ref();
        add!(map,
            "from_start": table.map(|table| table.from_start),
            "max_depth": table.and_then(|table| table.max_depth),
            "states": table.map(|table| table.states),
            "histogram": table.map(|table| &table.histogram),
            "dead": table.and_then(|table| table.dead),
            "bytes": table.map(|table| table.bytes),
        );
        Ok(())
    }
}

impl Fields for Verdict {
    fn add_to<M: SerializeMap>(&self, map: &mut M, _extras: &Extras) -> Result<(), M::Error> {
        let illegal = self.first_illegal.as_ref();
        add!(map,
            "valid": self.valid,
            "solved": self.solved,
            "first_illegal": illegal.map(|illegal| illegal.index + 1),
            "illegal_reason": illegal.map(|illegal| &illegal.reason),
            "length": self.length,
        );
        Ok(())
    }
}

fn add_positions<K: Serialize, M: SerializeMap>(
    map: &mut M,
    positions: Option<&[Position<K>]>,
) -> Result<(), M::Error> {
    add!(map,
        "position_distances": positions.map(|all| Vec::from_iter(all.iter().map(|it| it.distance))),
        "positions": positions.map(|all| Vec::from_iter(all.iter().map(|it| &it.state))),
    );
    Ok(())
}

/// Implements `Serialize` for each result as the map of its [`Fields`].
macro_rules! serialize_fields {
    ($($result:ident $(<$state:ident>)?),+) => {$(
        impl$(<$state: Serialize>)? Serialize for $result$(<$state>)? {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut map = serializer.serialize_map(None)?;
                self.add_to(&mut map, &Extras::default())?;
                map.end()
            }
        }
    )+};
}

serialize_fields!(
    Run,
    Tabulation,
    Verdict,
    Enumeration<K>,
    Solution<K>,
    Hardest<K>,
    Answer<K>,
    Findings<K>
);

/// Serialises as the list of an iterator's items, without collecting them.
struct Sequence<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Sequence<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0.clone().count()))?;
        self.0.clone().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

impl Serialize for Limit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Depth => "depth",
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Interrupt => "signal",
        })
    }
}
