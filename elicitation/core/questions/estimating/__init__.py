"""Estimating the rows of a table that were not asked from those that were (docs/methods-estimating.md).

`links`, `kernels`, `mixture` and `error` are the mathematics, for one `Grid` of rows. `read_grids` finds the grids in
a request's worksheets, `weights` says how much each row matters, and `estimate` puts them together for a plan.
"""
