"""Where the `engine` command starts. `python -m turnkit` is the same."""

import gc
import sys


def main() -> int:
    """Run `engine` with the process's arguments, and return the exit status."""
    # Importing makes many objects and little garbage, so start-up is quicker without the garbage
    # collector. `Invocation.plugins` switches it on again, before any command runs.
    gc.disable()
    from turnkit._cli import app

    return app.main()


if __name__ == "__main__":
    sys.exit(main())
