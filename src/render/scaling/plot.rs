//! Speed-up and throughput against threads, as two SVG plots with logarithmic axes.

use unicode_width::UnicodeWidthStr;

use super::{Benchmark, Series, Spread};
use crate::render::escape;
use crate::render::numbers::{rate, round_step};

/// The corner and the size of the first plot's area, and how far right the second is. All are in pixels.
const LEFT: f64 = 76.0;
const TOP: f64 = 72.0;
const WIDTH: f64 = 380.0;
const HEIGHT: f64 = 360.0;
const PITCH: f64 = WIDTH + LEFT + 24.0;
/// The height of a line of the legend, and a generous width for one of its letters.
const LINE: f64 = 22.0;
const LETTER: f64 = 8.0;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// A circle, a square, two triangles and a cross, as paths around a place.
const SHAPES: [&str; 5] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "m-4-4h8v8h-8z",
    "m0-5l5 9h-10z",
    "m0 5l5-9h-10z",
    "m-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
];
const DIAMOND: &str = "m-4 0l4-4 4 4-4 4z";
const GREY: &str = "#777777";
const PALE: &str = "#cccccc";
const DASHED: &str = " stroke-dasharray=\"6 5\"";

type Place = (f64, f64);

/// The runs of one puzzle on one machine.
pub(super) struct Curve {
    pub title: String,
    /// From the fewest threads. There is at least one.
    pub marks: Vec<Mark>,
    /// Numbers of cores, each with its bound on the speed-up.
    pub bounds: Vec<(usize, f64)>,
}

pub(super) struct Mark {
    pub threads: usize,
    /// The states a second.
    pub rate: Spread,
    /// Whether there were more threads than CPUs.
    pub is_hollow: bool,
}

/// The measurements as solid lines, and the bounds as dashed ones.
pub fn plot(Benchmark { machine, series, .. }: &Benchmark) -> String {
    let curve = |series: &Series| {
        let marks = series.points.iter().map(|point| Mark {
            threads: point.threads,
            rate: series.rate(point),
            is_hollow: machine.is_oversubscribed_by(point),
        });
        let bounds = series.bounds.iter().filter_map(|it| Some((it.cores, it.schedule?.speedup())));
        Curve { title: series.title(), marks: marks.collect(), bounds: bounds.collect() }
    };
    let about = format!("{}; {} build", machine.describe(), machine.build);
    document(&about, &Vec::from_iter(series.iter().map(curve)))
}

pub(super) fn document(about: &str, curves: &[Curve]) -> String {
    let (marks, mut legend) = (curves.iter().flat_map(|curve| &curve.marks), Legend::default());
    let bounds = Vec::from_iter(curves.iter().flat_map(Curve::shown_bounds));
    let ends = |scale: fn(&Curve) -> f64| {
        let of_curve = |curve: &Curve| {
            let ends = |it: &Mark| {
                [it.rate.least, it.rate.most].map(|end| (it.threads as f64, end * scale(curve)))
            };
            Vec::from_iter(curve.marks.iter().flat_map(ends))
        };
        Vec::from_iter(curves.iter().flat_map(of_curve))
    };
    let speedups = [ends(Curve::speedup_per_rate), bounds.clone()].concat();
    let ideal = speedups.iter().map(|&(threads, _)| (threads, threads)).chain([(1.0, 1.0)]);
    let speedup = Axes::around(LEFT, &Vec::from_iter(ideal.chain(speedups.iter().copied())), 2.0);
    let throughput = Axes::around(LEFT + PITCH, &ends(|_| 1.0), 10.0);

    let times = |it: f64| if it < 1.0 { format!("1/{}×", 1.0 / it) } else { format!("{it}×") };
    let mut body = speedup.grid("Speed-up", &times) + &throughput.grid("States a second", &rate);
    let most = 2f64.powi(speedup.threads);
    body += &line(&[speedup.at(1.0, 1.0), speedup.at(most, most)], PALE, "");
    for (number, curve) in curves.iter().enumerate() {
        let style = Style { number, is_numbered: curves.len() > COLOURS.len() };
        body += &style.draw(curve, &speedup, curve.speedup_per_rate());
        body += &style.draw(curve, &throughput, 1.0);
        let projected =
            Vec::from_iter(curve.shown_bounds().map(|(cores, it)| speedup.at(cores, it)));
        body += &line(&projected, style.colour(), DASHED);
        projected
            .iter()
            .for_each(|&at| body += &shape(at, DIAMOND, style.colour(), style.colour()));
        let title = if style.is_numbered {
            format!("{}: {}", number + 1, curve.title)
        } else {
            curve.title.clone()
        };
        legend.add(&title, |at| stroke(at, style.colour(), "") + &style.mark(at, false));
    }
    legend.add("ideal", |at| stroke(at, PALE, ""));
    if marks.clone().any(|mark| mark.is_hollow) {
        legend.add("more threads than CPUs", |at| shape(at, SHAPES[0], GREY, "white"));
    }
    if !bounds.is_empty() {
        legend.add("projected bound, ignoring memory bandwidth", |at| stroke(at, GREY, DASHED));
    }
    if curves.iter().any(|curve| curve.marks[0].threads > 1) {
        legend.add("a curve's first point is taken as ideal", |_| String::new());
    }

    let width = (Legend::LEFT + 36.0 + legend.width).max(LEFT + about.width() as f64 * LETTER);
    let (height, about) = (TOP + (HEIGHT + 56.0).max(legend.height + LINE), escape::xml(about));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"13\">\n\
         <title>Speed-up and states a second, against threads</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n\
         <text x=\"{LEFT}\" y=\"24\" fill=\"{GREY}\">{about}</text>\n{body}{}</svg>\n",
        legend.body
    )
}

impl Curve {
    /// What turns a rate into a speed-up, if that is ideal as far as the fewest threads.
    fn speedup_per_rate(&self) -> f64 {
        self.marks[0].threads as f64 / self.marks[0].rate.median
    }

    /// The bounds that lie beyond the measured threads, and above every measured speed-up. Any other says
    /// less than the measurements do.
    fn shown_bounds(&self) -> impl Iterator<Item = (f64, f64)> {
        let is_beyond = |&&(cores, bound): &&(usize, f64)| {
            let is_below = |mark: &Mark| mark.rate.most * self.speedup_per_rate() <= bound;
            self.marks.iter().all(|mark| is_below(mark) && (mark.is_hollow || mark.threads < cores))
        };
        self.bounds.iter().filter(is_beyond).map(|&(cores, bound)| (cores as f64, bound))
    }
}

/// How one curve looks. Colours and shapes run out, so many curves get numbers too.
struct Style {
    number: usize,
    is_numbered: bool,
}

impl Style {
    fn colour(&self) -> &'static str {
        COLOURS[self.number % COLOURS.len()]
    }

    fn mark(&self, at: Place, is_hollow: bool) -> String {
        let fill = if is_hollow { "white" } else { self.colour() };
        shape(at, SHAPES[self.number % SHAPES.len()], self.colour(), fill)
    }

    /// The rates of `curve`, times `scale`.
    fn draw(&self, curve: &Curve, axes: &Axes, scale: f64) -> String {
        let at = |mark: &Mark, rate: f64| axes.at(mark.threads as f64, rate * scale);
        let medians = Vec::from_iter(curve.marks.iter().map(|mark| at(mark, mark.rate.median)));
        let mut drawing = line(&medians, self.colour(), "");
        for (mark, &median) in curve.marks.iter().zip(&medians) {
            drawing +=
                &line(&[at(mark, mark.rate.least), at(mark, mark.rate.most)], self.colour(), "");
            drawing += &self.mark(median, mark.is_hollow);
        }
        let ends = medians.last().filter(|_| self.is_numbered);
        drawing.extend(
            ends.map(|(x, y)| label((x + 8.0, y + 4.0), "start", &(self.number + 1).to_string())),
        );
        drawing
    }
}

/// The axes of one plot. That of the threads runs from 1 to a power of two.
struct Axes {
    left: f64,
    threads: i32,
    /// The values that have a line, from the least.
    ticks: Vec<f64>,
}

impl Axes {
    /// Axes that hold `points`, with lines at the powers of `base`. Powers of ten get two more between.
    fn around(left: f64, points: &[Place], base: f64) -> Self {
        let threads = points.iter().map(|it| it.0.log2().ceil() as i32).fold(1, i32::max);
        let values = || points.iter().map(|point| point.1);
        let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
        let next = |&tick: &f64| {
            Some(if base == 2.0 || tick < 1.0 {
                tick * base
            } else {
                round_step(tick as u64 + 1) as f64
            })
        };
        let mut ticks = Vec::new();
        for tick in std::iter::successors(Some(base.powi(least.log(base).floor() as i32)), next) {
            ticks.retain(|_| tick > least);
            ticks.push(tick);
            if tick >= most && ticks.len() > 1 {
                break;
            }
        }
        Self { left, threads, ticks }
    }

    fn at(&self, threads: f64, value: f64) -> Place {
        let (least, most) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        let fall = (most / value).ln() / (most / least).ln();
        (self.left + WIDTH * threads.log2() / f64::from(self.threads), TOP + HEIGHT * fall)
    }

    fn grid(&self, title: &str, name: &dyn Fn(f64) -> String) -> String {
        let (left, bottom) = (self.left, TOP + HEIGHT);
        let mut grid = format!(
            "<text x=\"{left}\" y=\"54\" font-size=\"16\" font-weight=\"bold\">{title}</text>\n"
        );
        for threads in (0..=self.threads).map(|power| 2f64.powi(power)) {
            let (x, _) = self.at(threads, 1.0);
            grid += &line(&[(x, TOP), (x, bottom)], "#f0f0f0", "");
            grid += &label((x, bottom + 18.0), "middle", &threads.to_string());
        }
        for &tick in &self.ticks {
            let (_, y) = self.at(1.0, tick);
            grid += &line(&[(left, y), (left + WIDTH, y)], "#f0f0f0", "");
            grid += &label((left - 10.0, y + 4.0), "end", &name(tick));
        }
        grid + &label((left + WIDTH / 2.0, bottom + 40.0), "middle", "threads")
    }
}

#[derive(Default)]
struct Legend {
    body: String,
    width: f64,
    height: f64,
}

impl Legend {
    const LEFT: f64 = LEFT + PITCH + WIDTH + 56.0;

    fn add(&mut self, text: &str, symbol: impl Fn(Place) -> String) {
        let (x, y) = (Self::LEFT, TOP + self.height + 6.0);
        self.body += &(symbol((x, y)) + &label((x + 24.0, y + 4.0), "start", text));
        self.width = self.width.max(text.width() as f64 * LETTER);
        self.height += LINE;
    }
}

fn line(points: &[Place], colour: &str, style: &str) -> String {
    let points = Vec::from_iter(points.iter().map(|(x, y)| format!("{x:.1},{y:.1}"))).join(" ");
    format!(
        "<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"1.5\"{style}/>\n"
    )
}

/// A short line around a place.
fn stroke((x, y): Place, colour: &str, style: &str) -> String {
    line(&[(x - 14.0, y), (x + 14.0, y)], colour, style)
}

fn shape((x, y): Place, path: &str, colour: &str, fill: &str) -> String {
    format!("<path d=\"M{x:.1} {y:.1}{path}\" fill=\"{fill}\" stroke=\"{colour}\"/>\n")
}

fn label((x, y): Place, anchor: &str, text: &str) -> String {
    let text = escape::xml(text);
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{text}</text>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_bound_is_drawn_below_a_measured_point() {
        let mark = |threads, median| Mark {
            threads,
            rate: Spread { least: median, median, most: median },
            is_hollow: false,
        };
        let (marks, bounds) = (
            vec![mark(16, 100.0), mark(64, 300.0)],
            vec![(16, 15.0), (64, 60.0), (128, 47.0), (256, 90.0)],
        );
        let curve = Curve { title: String::new(), marks, bounds };
        assert_eq!(Vec::from_iter(curve.shown_bounds()), [(256.0, 90.0)]);
    }
}
