//! The table behind an answer, as CSV.

use super::{Answer, Report, escape};

/// The first line of a file of such reports.
pub fn header<K>(report: &Report<K>) -> String {
    let subject = if report.subject.index.is_some() { "index,puzzle," } else { "" };
    let columns = match report.answer {
        Answer::Enumeration(_) => "depth,states",
        Answer::Solution(_) => "number,move",
        Answer::Hardest(_) => "distance,states",
    };
    format!("{subject}{columns}\n")
}

/// A line for each depth, move or distance.
pub fn rows<K>(report: &Report<K>) -> String {
    let subject = match report.subject.index {
        Some(index) => format!("{index},{},", escape::csv(&report.subject.name)),
        None => String::new(),
    };
    let counts = |counts: &[u64]| {
        let rows = counts.iter().enumerate();
        rows.map(|(depth, count)| format!("{subject}{depth},{count}\n")).collect()
    };
    match &report.answer {
        Answer::Enumeration(enumeration) => counts(&enumeration.layers),
        Answer::Hardest(hardest) => counts(&hardest.histogram),
        Answer::Solution(solution) => (1..)
            .zip(solution.moves.iter().flatten())
            .map(|(number, name)| format!("{subject}{number},{}\n", escape::csv(name)))
            .collect(),
    }
}
