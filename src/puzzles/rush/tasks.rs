//! Numbers the ways to choose a kind for every row, within the limit on walls.

use super::rules::{Choice, Rules};

pub(super) struct Tasks {
    /// The choices for the first `n` rows, by the most walls that they may have.
    choices: Vec<Vec<u64>>,
}

impl Tasks {
    pub fn new(rules: &Rules) -> Self {
        let mut choices = vec![vec![1; rules.walls + 1]];
        for row in 0..rules.size {
            let with_at_most = |walls: usize| {
                let kinds = rules.kinds_of_row(row).iter();
                let left = kinds.filter_map(|kind| walls.checked_sub(kind.wall_count()));
                left.map(|left| choices[row][left]).sum()
            };
            choices.push((0..=rules.walls).map(with_at_most).collect());
        }
        Self { choices }
    }

    pub fn count(&self, rules: &Rules) -> u64 {
        self.choices[rules.size][rules.walls]
    }

    pub fn rows(&self, rules: &Rules, mut task: u64) -> Choice {
        let (mut rows, mut walls) = (Choice::default(), rules.walls);
        for row in (0..rules.size).rev() {
            for (number, kind) in (0..).zip(rules.kinds_of_row(row).iter()) {
                let Some(left) = walls.checked_sub(kind.wall_count()) else { continue };
                if task < self.choices[row][left] {
                    (rows[row], walls) = (number, left);
                    break;
                }
                task -= self.choices[row][left];
            }
        }
        rows
    }
}
