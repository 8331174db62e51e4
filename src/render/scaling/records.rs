//! A benchmark as JSON and as CSV. Scripts depend on every name here.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Bandwidth, Benchmark, Bound, Machine, PARTS, Point, Series, Spread};
use crate::render::escape;
use crate::render::json::{SCHEMA, to_line};

/// One JSON object.
pub fn json(benchmark: &Benchmark) -> String {
    #[derive(Serialize)]
    struct Fields<'a> {
        schema: u32,
        version: &'static str,
        #[serde(flatten)]
        machine: &'a Machine,
        date: &'a str,
        budget: Option<f64>,
        pinned: bool,
        noisy: bool,
        warnings: &'a [String],
        score: Option<f64>,
        bandwidth: &'a [Bandwidth],
        sizing: Vec<String>,
        repeats: usize,
        complete: bool,
        signature: String,
        runs: Vec<Record>,
        bounds: Vec<Record>,
    }
    let (machine, all) = (&benchmark.machine, benchmark.series.iter());
    let whole_run = |series, point| {
        let mut record = run(machine, series, point);
        record.add_conditions(benchmark, series, point);
        record
    };
    let runs = all.clone().flat_map(|it| it.points.iter().map(move |point| whole_run(it, point)));
    let sizing =
        all.clone().flat_map(|it| it.sizing.iter().map(|note| format!("{}: {note}", it.title())));
    let bounds = all.flat_map(|it| it.bounds.iter().map(|of| bound(it, of)));
    to_line(&Fields {
        schema: SCHEMA,
        version: env!("CARGO_PKG_VERSION"),
        machine,
        date: &benchmark.date,
        budget: benchmark.budget,
        pinned: benchmark.is_pinned,
        noisy: benchmark.is_noisy,
        warnings: &benchmark.warnings,
        score: benchmark.score(),
        bandwidth: &benchmark.bandwidth,
        sizing: sizing.collect(),
        repeats: benchmark.repeats,
        complete: benchmark.is_complete,
        signature: benchmark.signature(),
        runs: runs.collect(),
        bounds: bounds.collect(),
    })
}

/// A line for each run, which repeats its puzzle's bounds and the machine, so that files can be joined.
pub fn csv(benchmark: &Benchmark) -> String {
    let (machine, mut table) = (&benchmark.machine, String::new());
    for series in &benchmark.series {
        for point in &series.points {
            let mut record = run(machine, series, point);
            for Bound { cores, schedule } in &series.bounds {
                record.add(&format!("bound_{cores}"), schedule.map(|it| it.speedup()));
            }
            record.add("cpu", &machine.cpu);
            record.add("cpus", machine.cpus);
            record.add("build", machine.build);
            record.add("instructions", machine.instructions);
            record.add("version", env!("CARGO_PKG_VERSION"));
            record.add_conditions(benchmark, series, point);
            let (names, values): (Vec<_>, Vec<_>) =
                record.0.into_iter().map(|(name, value)| (name, csv_field(&value))).unzip();
            if table.is_empty() {
                table = names.join(",") + "\n";
            }
            table += &(values.join(",") + "\n");
        }
    }
    table
}

fn csv_field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => escape::csv(text),
        _ => value.to_string(),
    }
}

fn run(machine: &Machine, series: &Series, point: &Point) -> Record {
    let mut record = Record::about(series);
    record.add("engine", point.engine());
    record.add("threads", point.threads);
    record.add("oversubscribed", machine.is_oversubscribed_by(point));
    record.add("baseline_threads", series.baseline().threads);
    record.add("states", series.counts.states);
    record.add("signature", format!("{:08x}", series.counts.signature));
    record.add_spread("seconds", point.seconds(), Value::from);
    record.add_spread("states_per_second", series.rate(point), Value::from);
    record.add_spread("speedup", series.speedup(point), Value::from);
    record.add_spread("efficiency", series.efficiency(point), Value::from);
    record.add_spread("cpu_seconds", point.spread(|sample| sample.cpu_seconds), Value::from);
    let memory = point.spread(|sample| sample.peak_memory_bytes as f64);
    record.add_spread("peak_memory_bytes", memory, |bytes| Value::from(bytes as u64));
    record.add("spilled_bytes", point.spread(|sample| sample.spilled_bytes as f64).median as u64);
    for (part, share) in PARTS.iter().zip(point.shares()) {
        record.add(&format!("{part}_share"), share);
    }
    record
}

fn bound(series: &Series, Bound { cores, schedule }: &Bound) -> Record {
    let mut record = Record::about(series);
    record.add("cores", cores);
    record.add("speedup", schedule.map(|it| it.speedup()));
    record.add("serial_fraction", schedule.map(|it| it.serial_fraction()));
    record.add("barriers", schedule.map(|it| it.jobs));
    record.add("tasks", schedule.map(|it| it.tasks));
    record
}

/// Named values, in order.
struct Record(Vec<(String, Value)>);

impl Record {
    fn about(series: &Series) -> Self {
        let mut record = Self(Vec::new());
        record.add("puzzle", &series.subject.name);
        record.add("index", series.subject.index);
        record.add("metric", series.subject.metric);
        record
    }

    fn add(&mut self, name: &str, value: impl Serialize) {
        self.0.push((name.to_owned(), json!(value)));
    }

    fn add_conditions(&mut self, benchmark: &Benchmark, series: &Series, point: &Point) {
        self.add("max_depth", series.max_depth);
        self.add("symmetry", &benchmark.symmetry);
        self.add("samples", point.samples.len());
        self.add("bandwidth", benchmark.bandwidth_of(point));
    }

    fn add_spread(&mut self, name: &str, spread: Spread, value: fn(f64) -> Value) {
        self.add(name, value(spread.median));
        self.add(&format!("{name}_min"), value(spread.least));
        self.add(&format!("{name}_max"), value(spread.most));
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
