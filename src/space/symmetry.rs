//! Maps of a puzzle onto itself.

use super::Space;

/// The symmetries of a puzzle's rules: maps of states that turn every move into a move.
///
/// With the identity, which is not listed, they must form a group. They need not fix the start or
/// the goal, because each question picks those that leave its answer unchanged.
pub trait Symmetries: Space {
    /// How many there are. They are numbered from zero.
    fn symmetry_count(&self) -> usize;

    /// What `symmetry` turns `state` into.
    fn image(&self, symmetry: usize, state: Self::Key) -> Self::Key;

    /// Whether `symmetry` maps the goal states onto themselves.
    fn keeps_goal(&self, symmetry: usize) -> bool;

    /// Appends the index and the image of each of `states` whose image is not greater than itself.
    /// Override it to rule states out without computing their image.
    fn find_lesser_images(
        &self,
        symmetry: usize,
        states: &[Self::Key],
        found: &mut Vec<(usize, Self::Key)>,
    ) {
        let images = states.iter().map(|&state| self.image(symmetry, state)).enumerate();
        found.extend(images.filter(|&(index, image)| image <= states[index]));
    }

    /// Replaces each of `states` by the least of itself and its images under `group`, a subgroup
    /// without its identity. Returns false, with nothing changed, to have each symmetry tried in turn.
    #[doc(hidden)]
    fn fold(&self, _group: &[usize], _states: &mut [Self::Key]) -> bool {
        false
    }

    /// Sets each of `sizes` to the number of states in the class, under `group`, of the state with
    /// the same index. Returns false, with nothing changed, to have each symmetry tried in turn.
    #[doc(hidden)]
    fn class_sizes(&self, _group: &[usize], _states: &[Self::Key], _sizes: &mut [u32]) -> bool {
        false
    }

    /// Appends those of `states` whose image is solved. Override it to work across states.
    fn find_goal_images(&self, symmetry: usize, states: &[Self::Key], found: &mut Vec<Self::Key>) {
        found.extend(states.iter().filter(|&&state| self.is_goal(self.image(symmetry, state))));
    }
}
