"""The program that a worker runs: `python -m turnkit._runner.worker.main socket`, or `pipe`.

This module is the worker's `__main__`. A bot's pickles may look for their classes in there, so it
defines as few names as it can.
"""

import sys

from turnkit._runner.worker import server as _server

if __name__ == "__main__":
    _server.serve(has_socket=sys.argv[1] == "socket")
elif __name__ == "__mp_main__":  # multiprocessing has started this process for a bot.
    _server.find_the_bots_modules()
