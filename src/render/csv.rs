//! The table behind an answer, as CSV.

use super::{CensusKind, CensusReport, Report, Subject, escape};
use crate::analysis::{Answer, PieceSet, TableSummary};

/// The first line of a file of such reports.
pub fn header<K>(report: &Report<K>) -> String {
    let [subject, _] = leading_columns(&report.subject);
    let columns = match report.answer {
        Answer::Enumeration(_) => "depth,states",
        Answer::Solution(_) => "number,move",
        Answer::Hardest(_) => "distance,states",
    };
    format!("{subject}{columns}\n")
}

/// A line for each depth, move or distance.
pub fn rows<K>(report: &Report<K>) -> String {
    let [_, subject] = leading_columns(&report.subject);
    let counts = |counts: &[u64]| {
        let rows = counts.iter().enumerate();
        rows.map(|(depth, count)| format!("{subject}{depth},{count}\n")).collect()
    };
    match &report.answer {
        Answer::Enumeration(enumeration) => counts(&enumeration.layers),
        Answer::Hardest(hardest) => counts(&hardest.histogram),
        Answer::Solution(solution) => (1..)
            .zip(solution.move_names().into_iter().flatten())
            .map(|(number, name)| format!("{subject}{number},{}\n", escape::csv(name)))
            .collect(),
    }
}

/// The first line and the rest: one for each finished set of pieces, or else for each distance.
pub fn census<P>(report: &CensusReport<P>) -> [String; 2] {
    let ([names, subject], findings) = (leading_columns(&report.subject), &report.findings);
    if report.kind != CensusKind::Pieces {
        let rows = findings.histogram.iter().flatten().enumerate();
        let rows = rows.map(|(distance, count)| format!("{subject}{distance},{count}\n"));
        return [format!("{names}distance,layouts\n"), rows.collect()];
    }
    let row = |set: &PieceSet| {
        let totals = set.totals.as_ref()?;
        let pieces = set.pieces.iter().map(|(kind, count)| format!("{count} {kind}"));
        let figures = [
            Some(set.empty_cells as u64),
            Some(set.layouts),
            Some(totals.components),
            Some(totals.largest),
            totals.solvable_layouts,
            totals.solvable_components,
            totals.distance.map(|distance| distance as u64),
            totals.count,
        ];
        let figures = figures.into_iter().chain(totals.diameter.map(|found| Some(found as u64)));
        let figures = figures.map(|figure| figure.map(|it| it.to_string()).unwrap_or_default());
        let pieces = escape::csv(&Vec::from_iter(pieces).join("; "));
        Some(format!("{subject}{pieces},{}\n", Vec::from_iter(figures).join(",")))
    };
    let diameter = if report.has_diameter { ",diameter" } else { "" };
    let header = format!(
        "{names}pieces,empty,layouts,components,largest,solvable_layouts,solvable_components,\
         distance,count{diameter}\n"
    );
    [header, findings.piece_sets.iter().flatten().filter_map(row).collect()]
}

/// The states at each distance of a table.
pub fn table(summary: &TableSummary) -> String {
    let axis = if summary.from_start { "depth" } else { "distance" };
    let rows = summary.histogram.iter().enumerate().map(|(at, count)| format!("{at},{count}\n"));
    format!("{axis},states\n{}", String::from_iter(rows))
}

/// The names and the values of the columns that tell several puzzles apart.
fn leading_columns(subject: &Subject) -> [String; 2] {
    let columns =
        |index| ["index,puzzle,".into(), format!("{index},{},", escape::csv(&subject.name))];
    subject.index.map(columns).unwrap_or_default()
}
