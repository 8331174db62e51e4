//! The format for the bitmap engine.

use serde::{Deserialize, Serialize};

use super::{Answer, Counts, Extent, Farthest, Kept, Key, LayerSizes, Measure, Stage, keys_of};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BitmapEnumerate {
    Unstarted,
    Searching(Box<BitmapSearch>),
    Done { counts: LayerSizes, whole: Option<(Vec<u64>, Farthest)> },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BitmapSolve {
    pub lower_bound: usize,
    pub states: u64,
    pub stage: BitmapSolveStage,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BitmapSolveStage {
    Unstarted,
    Forward(Box<BitmapSearch>),
    Backward {
        #[serde(rename = "wave")]
        search: Box<BitmapSearch>,
        snapshots: Kept<Plane>,
    },
    Tracing(Kept<Plane>),
    Done(Option<Answer>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BitmapHardest {
    Unstarted,
    Forward(Box<BitmapSearch>),
    Backward {
        reached: LayerSizes,
        #[serde(rename = "wave")]
        search: Box<BitmapSearch>,
    },
    Done {
        reached: LayerSizes,
        distances: LayerSizes,
        farthest: Option<Farthest>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BitmapDistances {
    Unstarted,
    Reaching(Box<BitmapSearch>),
    Measuring { measure: Measure, search: Box<BitmapSearch>, codes: CodePlanes, coded: usize },
}

/// For each colour: a plane for each bit of the codes, and the ranks that have theirs.
#[derive(Serialize, Deserialize)]
pub(crate) struct CodePlanes {
    pub bits: [Vec<Plane>; 2],
    pub coded: [Option<Plane>; 2],
}

/// One breadth-first search.
#[derive(Serialize, Deserialize)]
pub(crate) struct BitmapSearch {
    pub balls: Balls,
    pub counts: LayerSizes,
    pub total: Counts,
    pub expected: u64,
    pub farthest: Farthest,
    pub branching: Vec<u64>,
    pub has_ended: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Balls {
    pub inner: Plane,
    pub outer: Plane,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Plane {
    pub colour: usize,
    #[serde(rename = "frozen")]
    pub encoded: Option<EncodedPlane>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EncodedPlane {
    /// `None` for a plane that was never written, which is empty.
    pub place: Option<PlanePlace>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum PlanePlace {
    Whole(PlaneAddress),
    /// One for each process of the cluster that wrote it. No two have the same shard.
    Shares(Vec<PlaneAddress>),
}

/// Where the index of a plane's shards is stored.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PlaneAddress {
    pub file: u64,
    pub index: Extent,
}

impl Stage for BitmapEnumerate {
    fn keys(&self) -> Vec<&Key> {
        match self {
            Self::Searching(search) => keys_of(&search.farthest),
            Self::Done { whole: Some((_, farthest)), .. } => keys_of(farthest),
            _ => Vec::new(),
        }
    }
}

impl Stage for BitmapSolve {
    fn keys(&self) -> Vec<&Key> {
        match &self.stage {
            BitmapSolveStage::Done(Some(answer)) => answer.keys(),
            _ => Vec::new(),
        }
    }
}

impl Stage for BitmapHardest {
    fn keys(&self) -> Vec<&Key> {
        match self {
            Self::Forward(search) | Self::Backward { search, .. } => keys_of(&search.farthest),
            Self::Done { farthest: Some(farthest), .. } => keys_of(farthest),
            _ => Vec::new(),
        }
    }
}

impl Stage for BitmapDistances {
    fn keys(&self) -> Vec<&Key> {
        Vec::new()
    }
}
