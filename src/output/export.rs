//! A graph as a file, made in pieces by several threads and written in order.

use std::io::Write;
use std::time::Instant;

use crate::analysis::graph::{Node, StateGraph};
use crate::analysis::{Event, Options, Phase, Progress};
use crate::engine::{OrderedMap, StopCheck, Threads};
use crate::render::GraphFormat;
use crate::render::graph::{Heading, lines};
use crate::{Graph, GraphError};

/// About how much text a thread makes at a time.
const PIECE_BYTES: usize = 64 << 10;
/// How many nodes are written out first, to estimate the nodes in a piece.
const SAMPLE_NODES: Node = 16;
/// The most text that waits for an earlier piece to be written.
pub const BACKLOG_BYTES: usize = 1 << 20;

impl Graph<'_> {
    /// Writes the graph to `out`, with `title` as its name if the `format` has one.
    ///
    /// Of `options`, it uses the threads, the time limit, the interrupt flag and the observer, which
    /// may be called on any of the threads. It writes large pieces, so `out` needs no buffer. After
    /// an error, `out` holds the beginning of the file.
    ///
    /// ```
    /// use statewave::{Options, Solver, formats, render::GraphFormat};
    ///
    /// let solver = Solver::new(&formats::lookup("hanoi:3,3")?.get(0)?, None)?;
    /// let (options, mut file) = (Options::default(), Vec::new());
    /// solver.graph(&options)?.export(GraphFormat::Aldebaran, "Hanoi", &mut file, &options)?;
    /// assert!(file.starts_with(b"des (0, 78, 27)\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(
        &self,
        format: GraphFormat,
        title: &str,
        out: &mut (dyn Write + Send),
        options: &Options,
    ) -> Result<(), GraphError> {
        let stop = StopCheck::new(options, Instant::now());
        let (graph, syntax): (&dyn StateGraph, _) = (&*self.numbered, format.syntax());
        let (nodes, metric) = (graph.nodes(), self.solver.metric().name());
        let mut write = |text: &str| out.write_all(text.as_bytes()).map_err(GraphError::Write);
        let heading = Heading { title, metric, states: nodes.into(), arcs: self.edge_count() };
        write(&syntax.head(&heading))?;
        for &section in syntax.sections() {
            let sample = lines(syntax, section, graph, 0..SAMPLE_NODES.min(nodes)).len();
            let size = (PIECE_BYTES * SAMPLE_NODES as usize / sample.max(1)).clamp(1, 4096);
            let first_of = |piece: usize| (piece * size).min(nodes as usize) as Node;
            let pieces = OrderedMap {
                count: (nodes as usize).div_ceil(size),
                threads: Threads::new(options.threads),
                backlog_bytes: BACKLOG_BYTES,
                backlog_tasks: usize::MAX,
            };
            let make = |piece| lines(syntax, section, graph, first_of(piece)..first_of(piece + 1));
            let deliver = |piece, text: String| {
                let (depth, states) = (graph.depth(first_of(piece)), first_of(piece).into());
                let (phase, total) = (Phase::Forward, Some(heading.states));
                let event = Event::Progress(Progress::new(phase, depth, states, total));
                options.observer.iter().for_each(|observer| observer(&event));
                stop.check().map_err(GraphError::of_halt)?;
                write(&text)
            };
            pieces.run(|_| true, make, deliver)?;
        }
        write(syntax.tail())?;
        out.flush().map_err(GraphError::Write)
    }
}
