"""The `statewave` command."""

import signal
import sys

from . import _native

# -P keeps a folder named statewave in the current directory from hiding the package.
PROGRAM = [sys.executable, "-P", "-m", "statewave"]


def main() -> int:
    """Runs the command with the arguments of this process, and gives its exit code."""
    # The command handles Ctrl-C itself, and Python must not raise KeyboardInterrupt afterwards.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(PROGRAM, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
