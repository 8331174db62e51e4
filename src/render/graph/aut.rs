//! The Aldebaran format of labelled transition systems, which has no room for a state's data.

use std::fmt::{self, Write};

use super::{Heading, Node, Section, Syntax};
use crate::render::escape::printable;

pub struct Aldebaran;

impl Syntax for Aldebaran {
    fn head(&self, Heading { states, arcs, .. }: &Heading) -> String {
        format!("des (0, {arcs}, {states})\n")
    }

    fn sections(&self) -> &'static [Section] {
        &[Section::Edges]
    }

    /// The format cannot escape a quote, so that is spelled as in a URL.
    fn edge(&self, text: &mut String, source: Node, target: Node, name: &str) -> fmt::Result {
        let label = printable(name).replace('%', "%25").replace('"', "%22");
        writeln!(text, "({source}, \"{label}\", {target})")
    }
}
