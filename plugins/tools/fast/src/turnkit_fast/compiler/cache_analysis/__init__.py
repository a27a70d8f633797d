"""Inspects the `functools.cache` of an author's helper, as it is when compiling begins.

Compiled code calls the helper itself and not its cache, which is right only if the cache could not
give another result. Begin with `cache_keys`, which looks at the arguments in the cache. Then
`cached_results` looks at the results. `semantics.memoization` uses both.
"""
