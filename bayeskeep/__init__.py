"""Pull requests for Bayesian networks.

The Python API needs no database, settings or server, and nothing in it changes its arguments. Its names are listed
in `__init__.pyi`. Each is imported on first use, so a program that only queries never loads the fitting code.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
