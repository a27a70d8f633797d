"""`python -m turnkit` is the same as `engine`."""

import sys

from turnkit._cli.app import main

if __name__ == "__main__":
    sys.exit(main())
