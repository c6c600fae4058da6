"""This app's kinds of job, which the runner imports at start-up."""

from networks.services.downloads import EXPORT
from networks.services.uploads import IMPORT

__all__ = ["EXPORT", "IMPORT"]
