"""Runs players in processes of their own, under limits of time, memory and output.

The *referee* is the process that runs the match. A *worker* is a process that runs one player.
A *fork server* is a worker that plays no move itself, and is only copied to make new workers.

A move passes through these modules:

    process -> channel -> links    ==request==>    worker.server -> worker.handlers -> worker.seats

`requests` and `replies` list all the messages. `launching` and `pool` make the workers.
"""
