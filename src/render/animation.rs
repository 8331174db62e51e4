//! A solution as one SVG document that plays by itself.
//!
//! It uses SVG's own animation elements and no script, so it also plays as an image in a page. Each piece is
//! drawn once, with the times at which it moves, appears and disappears.

use std::collections::HashMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::svg::{self, LETTER, MARGIN};
use super::{escape, shapes};
use crate::space::sketch::{Form, Mark, Sketch};

/// In seconds: the rest before the first move and after the last, the rest after every move, and a step.
const FIRST_REST: f64 = 1.0;
const LAST_REST: f64 = 2.5;
const REST: f64 = 0.2;
const STEP: f64 = 0.2;

type Place = [i32; 2];

/// A move, as it is written and with the position after each of its steps.
pub struct Move<'a> {
    pub name: &'a str,
    pub steps: Vec<Sketch>,
}

/// One drawn piece.
struct Track {
    mark: Mark,
    /// Where it is now, unless it is hidden.
    place: Option<Place>,
    /// Each step that changes it: when that begins, and where the piece is before and after.
    changes: Vec<(f64, Option<Place>, Option<Place>)>,
    first: Option<Place>,
}

/// Plays `moves` from `start` under `title`, again and again. The whole solution has `length` moves.
pub fn document(
    title: &str,
    start: &Sketch,
    length: usize,
    moves: &mut dyn Iterator<Item = Move>,
) -> String {
    let track = |mark: &Mark| Track::new(mark, Some([mark.x, mark.y]));
    let (mut tracks, mut time) = (Vec::from_iter(start.pieces.iter().map(track)), FIRST_REST);
    let mut captions = vec![(0.0, format!("0 of {length}"))];
    for (Move { name, steps }, number) in moves.zip(1..) {
        captions.push((time, format!("{number} of {length}: {name}")));
        for sketch in steps {
            follow(&mut tracks, &sketch.pieces, time);
            time += STEP;
        }
        time += REST;
    }
    let clock = Clock { duration: time + LAST_REST };
    // A piece that moves passes over those that are switched on and off.
    tracks.sort_by_key(|track| !shapes::is_flat(&track.mark.form));
    let mut body = format!("<g transform=\"translate({MARGIN} {})\">\n", 3 * MARGIN);
    for (index, (begin, caption)) in captions.iter().enumerate() {
        let later = captions.get(index + 1).map(|next| (next.0, false));
        let changes = [(*begin, true)].into_iter().filter(|_| index > 0).chain(later);
        let (attribute, animation) = clock.visibility(index == 0, changes);
        let _ =
            writeln!(body, "<text y=\"-8\"{attribute}>{}{animation}</text>", escape::xml(caption));
    }
    body += &format!("<g font-weight=\"bold\">\n{}", shapes::marks(&start.ground));
    body.extend(tracks.iter().map(|track| track.draw(clock)));
    let widest = captions.iter().map(|(_, caption)| caption.width().min(40) as i32 * LETTER);
    let size = (widest.fold(start.width, i32::max) + 2 * MARGIN, start.height + 4 * MARGIN);
    svg::document(title, size, &(body + "</g>\n</g>\n"))
}

/// Has `tracks` show `marks` after the step that begins at `time`.
fn follow(tracks: &mut Vec<Track>, marks: &[Mark], time: f64) {
    // For each look, the tracks that have it, and the places where it is wanted.
    let mut looks = HashMap::<(&Form, &str), (Vec<usize>, Vec<Place>)>::new();
    for mark in marks {
        looks.entry((&mark.form, &mark.label)).or_default().1.push([mark.x, mark.y]);
    }
    let mut places = vec![None; tracks.len()];
    for (index, Track { mark, place, .. }) in tracks.iter().enumerate() {
        let (spare, wanted) = looks.entry((&mark.form, &mark.label)).or_default();
        match wanted.iter().position(|&it| Some(it) == *place) {
            Some(at) => places[index] = Some(wanted.remove(at)),
            None => spare.push(index),
        }
    }
    let mut new = Vec::new();
    for mark in marks {
        let ((spare, wanted), place) =
            (looks.entry((&mark.form, &mark.label)).or_default(), [mark.x, mark.y]);
        let Some(at) = wanted.iter().position(|&it| it == place) else { continue };
        // If more pieces leave than arrive, as when a peg jumps, the one that arrives came farthest.
        let is_jump = spare.iter().filter(|&&it| tracks[it].place.is_some()).count() > wanted.len();
        let effort = |track: &Track| match track.place {
            _ if shapes::is_flat(&mark.form) => {
                ([track.mark.x, track.mark.y] == place).then_some(0)
            }
            Some([x, y]) => {
                Some(((x - mark.x).abs() + (y - mark.y).abs()) * if is_jump { -1 } else { 1 })
            }
            None => Some(i32::MAX),
        };
        let best = (0..spare.len()).filter_map(|it| Some((effort(&tracks[spare[it]])?, it))).min();
        match best {
            Some((_, it)) => places[spare.remove(it)] = Some(place),
            None => new.push(Track::new(mark, None)),
        }
        wanted.remove(at);
    }
    places.extend(new.iter().map(|track| Some([track.mark.x, track.mark.y])));
    tracks.append(&mut new);
    for (track, place) in
        tracks.iter_mut().zip(places).filter(|(track, place)| track.place != *place)
    {
        track.changes.push((time, std::mem::replace(&mut track.place, place), place));
    }
}

impl Track {
    fn new(mark: &Mark, place: Option<Place>) -> Self {
        Self { mark: mark.clone(), place, changes: Vec::new(), first: place }
    }

    fn draw(&self, clock: Clock) -> String {
        let (home, mut keys) = ([self.mark.x, self.mark.y], Vec::new());
        let mut last = home;
        for &(time, before, after) in &self.changes {
            if let Some(after) = after.filter(|&after| after != last) {
                // A hidden piece is taken to its place just before it appears there.
                let (begin, end) = if before.is_some() { (0.0, 1.0) } else { (0.25, 0.25) };
                keys.extend([(time + begin * STEP, last), (time + end * STEP, after)]);
                last = after;
            }
        }
        let offset =
            |(time, [x, y]): (f64, Place)| (time, format!("{} {}", x - home[0], y - home[1]));
        let all =
            [(0.0, home)].into_iter().chain(keys.iter().copied()).chain([(clock.duration, last)]);
        let slides = match keys.is_empty() {
            true => String::new(),
            false => clock.element(
                "animateTransform attributeName=\"transform\" type=\"translate\"",
                &mut all.map(offset),
            ),
        };
        let switches =
            self.changes.iter().filter(|(_, before, after)| before.is_some() != after.is_some());
        let switches = switches.map(|(time, _, after)| (time + STEP / 2.0, after.is_some()));
        let (attribute, switches) = clock.visibility(self.first.is_some(), switches);
        format!(
            "<g{attribute}>{slides}{switches}{}</g>\n",
            shapes::marks(std::slice::from_ref(&self.mark)).trim_end()
        )
    }
}

/// The one loop that all animations share.
#[derive(Clone, Copy)]
struct Clock {
    duration: f64,
}

impl Clock {
    /// The attribute and the element that show and hide something at the times of `changes`.
    fn visibility(
        self,
        is_shown: bool,
        changes: impl Iterator<Item = (f64, bool)>,
    ) -> (&'static str, String) {
        let keys = Vec::from_iter([(0.0, is_shown)].into_iter().chain(changes));
        let mut values =
            keys.iter().map(|&(time, it)| (time, if it { "visible" } else { "hidden" }.to_owned()));
        let element = (keys.len() > 1).then(|| {
            self.element("animate attributeName=\"visibility\" calcMode=\"discrete\"", &mut values)
        });
        (if is_shown { "" } else { " visibility=\"hidden\"" }, element.unwrap_or_default())
    }

    fn element(self, opening: &str, keys: &mut dyn Iterator<Item = (f64, String)>) -> String {
        let (times, values): (Vec<_>, Vec<_>) =
            keys.map(|(time, it)| (format!("{:.6}", time / self.duration), it)).unzip();
        format!(
            "<{opening} dur=\"{:.1}s\" repeatCount=\"indefinite\" keyTimes=\"{}\" values=\"{}\"/>",
            self.duration,
            times.join(";"),
            values.join(";")
        )
    }
}
