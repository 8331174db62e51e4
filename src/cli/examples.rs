//! The examples at the end of each command's `--help`.

pub const ALL: &str = "Examples:
  statewave solve klotski --boards               # A shortest solution, drawn move by move
  statewave enumerate tiles:4x3                  # The states at each depth
  statewave hardest bloxorz:12                   # The positions farthest from the goal
  statewave census klotski --vary --min-empty 2  # The hardest board that any such pieces allow
  statewave solve --help                         # The flags of a command, with examples";

pub const ENUMERATE: &str = "Examples:
  statewave enumerate tiles:4x3 --csv depths.csv  # Keep the depth table
  statewave enumerate 'perm:(1,2);(1,2,3,4,5)'    # The growth of a group
  statewave enumerate cube:3x3x3 --max-depth 6    # Only the first layers
  statewave enumerate climb-15 --work-dir run     # Spill to disk, and resume if run again";

pub const SOLVE: &str = r#"Examples:
  statewave solve klotski --count --svg moves.svg  # Count the solutions, and animate one
  statewave solve cube:3x3x3 --start "R U2 F' L"   # Solve a scramble
  statewave solve tiles:4x4 --starts list.txt      # Solve the position on each line"#;

pub const HARDEST: &str = "Examples:
  statewave hardest klotski --top 3          # The three positions farthest from the goal
  statewave hardest board.txt --metric step  # Count each cell that a piece moves";

pub const CENSUS: &str = "Examples:
  statewave census klotski                       # Every layout of these ten pieces
  statewave census klotski --vary --min-empty 2  # Any number of each of its shapes
  statewave census board.txt --goals             # Every place for the goal too
  statewave census shapes:4x4 -o hard.txt        # Pieces of any shape";

pub const VERIFY: &str = "Example:
  statewave verify klotski moves.txt  # Check a file of moves, such as h:R c:D";

pub const TABLE: &str = "Examples:
  statewave table tiles:3x3 -o eight.table                          # Every distance to the goal
  statewave table tiles:4x4 --pattern 1-5 --additive -o five.table  # A pattern database";

pub const QUERY: &str = "Examples:
  statewave query eight.table positions.txt         # The distance of the position on each line
  statewave query eight.table positions.txt --path  # A shortest way too";

pub const STATES: &str = "Examples:
  statewave states tiles:3x3 --farthest                  # The deepest positions
  statewave states eight.table --distance 20 --sample 9  # Nine at random, 20 moves from the goal";

pub const CACHE: &str = "Examples:
  statewave cache          # List the tables
  statewave cache --clear  # Remove them";

pub const EXPORT: &str = "Examples:
  statewave export klotski -o klotski.graphml              # For NetworkX or Gephi
  statewave export klotski -o edges.csv --nodes nodes.csv  # Two tables";

pub const REPORT: &str = "Example:
  statewave report klotski -o klotski.html  # One page that needs no other file";

pub const EDIT: &str = "Example:
  statewave edit klotski  # Begin from a puzzle";

pub const BENCH: &str = "Examples:
  statewave bench --pin --json > server.json         # A minute of work, sized to this machine
  statewave bench hanoi:16 --threads 1,8,64          # A puzzle and threads of your choice
  statewave bench --compare server.json laptop.json  # Two machines side by side";

pub const LIST: &str = "Example:
  statewave list --json  # One object for each built-in puzzle";

pub const SHOW: &str = r#"Examples:
  statewave show klotski --after "h:R c:D"  # The board after two moves
  statewave show eight.table                # What a table holds"#;

pub const CONVERT: &str = "Example:
  statewave convert klotski -o board.txt  # A file to begin a board of your own from";

pub const COMPLETIONS: &str = "Example:
  statewave completions bash > statewave.bash  # A script for bash to source";
