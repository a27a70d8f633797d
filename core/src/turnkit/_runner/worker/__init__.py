"""The code that runs inside a worker: the process in which a player is loaded and asked.

A worker belongs to its player. It changes the working directory, `sys.path`, the standard streams
and the seed of `random` for good, and ends when the match does.

After a fork, each page of memory that is touched costs a page fault, and those faults are most of
what a quick match costs. So the paths that every match takes run as little code as they can.
"""
