//! Quantities as people read them.

#[cfg(feature = "cli")]
use std::time::Duration;

use crate::Metric;

/// `25,955`
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 state`, `1,999 states`
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `1 thread`, or `1, 2 and 4 threads`. There must be at least one number.
#[cfg(feature = "cli")]
pub fn listed(numbers: &[usize], noun: &str) -> String {
    let (last, others) = (numbers[numbers.len() - 1], &numbers[..numbers.len() - 1]);
    let others = Vec::from_iter(others.iter().map(usize::to_string)).join(", ");
    if others.is_empty() { counted(last, noun) } else { format!("{others} and {last} {noun}s") }
}

/// `81 moves`, `3 quarter turns`: a number of moves under the metric of this name.
pub fn moves(number: usize, metric: &str) -> String {
    let noun = metric.parse().unwrap_or(Metric::Move).noun(number);
    format!("{} {noun}", grouped(number))
}

/// The least of 1, 2, 5, 10, 20, 50 and so on that is no less than `least`.
pub fn round_step(least: u64) -> u64 {
    let unit = 10_u64.pow(least.max(1).ilog10());
    let mut steps = [1, 2, 5, 10].into_iter().map(|factor| unit.saturating_mul(factor));
    steps.find(|&step| step >= least).unwrap_or(least)
}

/// `189.2 MiB`
#[cfg(feature = "cli")]
pub fn bytes(count: u64) -> String {
    bytesize::ByteSize(count).display().iec().to_string()
}

/// `2.5 ms`, `17.3 s`, `2 min 25 s`, `30 h 05 min`
#[cfg(feature = "cli")]
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("{:.1} ms", time.as_secs_f64() * 1e3),
        1..60 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ 60..3600 => format!("{} min {:02} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {:02} min", grouped(seconds / 3600), seconds / 60 % 60),
    }
}

/// `640/s`, `52.0k/s`, `19.3M/s`
#[cfg(feature = "cli")]
pub fn rate(per_second: f64) -> String {
    match per_second {
        ..1e3 => format!("{per_second:.0}/s"),
        ..1e6 => format!("{:.1}k/s", per_second / 1e3),
        _ => format!("{:.1}M/s", per_second / 1e6),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([0, 999, 1000, 25_955].map(grouped), ["0", "999", "1,000", "25,955"]);
        assert_eq!(grouped("100000000000000000000"), "100,000,000,000,000,000,000");
    }

    #[test]
    fn only_one_is_singular() {
        assert_eq!([0, 1, 2].map(|count| counted(count, "step")), ["0 steps", "1 step", "2 steps"]);
    }

    #[cfg(feature = "cli")]
    #[test]
    fn units_follow_the_size() {
        let times = [2, 17_300, 145_000, 108_300_000].map(Duration::from_millis);
        assert_eq!(times.map(duration), ["2.0 ms", "17.3 s", "2 min 25 s", "30 h 05 min"]);
        assert_eq!([640.0, 52e3, 19.3e6].map(rate), ["640/s", "52.0k/s", "19.3M/s"]);
    }
}
