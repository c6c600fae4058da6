"""Studies: constraints that are counts from a sample, and so are weighed against the network instead of imposed on it.

`pooling` adds a study's counts to the source's share, which gives an exact table to fit. `overlaps` makes those tables
agree with each other. `chance` keeps sampling noise from adding a node, by the tests in `significance`.
"""
