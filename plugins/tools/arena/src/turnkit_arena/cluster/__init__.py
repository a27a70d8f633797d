"""A tournament on a Dask cluster: the client that hands out matches, and what a worker does."""
