"""Fitting a network to constraints, after Sun and Peng's poster, as pure functions. No Django.

Start at `fit`, which runs one of the `methods`. The poster's algorithms are `incident`, `addnode`, `eipfp` and
`addnode_eipfp`, and `attempts` lists what is tried when a fit stalls.
"""
