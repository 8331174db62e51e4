//! Whether a written solution is one.

use super::{Error, Verdict};
use crate::space::{Key, Space};

/// Plays `moves` from the start. The space must have a [`Notation`](crate::space::Notation).
pub fn verify<K: Key>(space: &dyn Space<Key = K>, moves: &[&str]) -> Result<Verdict, Error> {
    let lacking =
        |what| Error::Unsupported(format!("`verify` needs {what}, and this puzzle has none"));
    let notation = space.notation().ok_or_else(|| lacking("a notation for moves"))?;
    if !space.has_goal() {
        return Err(lacking("a goal"));
    }
    let replay = notation.replay(moves);
    let solved = replay.path.last().is_some_and(|&state| space.is_goal(state));
    Ok(Verdict {
        valid: solved && replay.illegal.is_none(),
        solved,
        first_illegal: replay.illegal,
        length: replay.path.len().saturating_sub(1),
    })
}
