"""The Python API, which `bayeskeep` exports. Wherever a network is expected, its JSON shape will do too."""
