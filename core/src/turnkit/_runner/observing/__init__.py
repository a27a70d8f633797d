"""Finds out what a stored result depends on, by observing what its workers read.

In a worker, an `Observer` sees each file, module and program that is used, and reports it as a
`Sighting`. In the referee, a `Recorder` collects those as texts to store with the result, and a
`Checker` later says whether they still hold.
"""
