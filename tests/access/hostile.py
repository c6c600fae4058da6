"""Ways to name a world's things that a careless page, script or export would take for something else."""

from tests.access.world import private

TAG = "injected"

RESERVED = {
    "virus": "name",
    "pollen": "__proto__",
    "cough": "items",
    "treatment": "nodes",
    "comfort": "constructor",
    "present": "values",
    "missing": "toString",
    "high": "keys",
    "low": "length",
    "severe": "items",
    "mild": "__proto__",
    "absent": "get",
    "tablets": "constructor",
    "survey": "source",
    "census": "count",
}


def markup(word):
    """A formula that leaves an attribute, a script and a template, with an address's signs and other scripts."""
    return f"""={word}"'></script><{TAG} {TAG}=1>{{{{7*7}}}} a/b\\c?d#e&amp;%20 咳 שלום"""


def reserved(word):
    """Names that dictionaries, networks or JavaScript's objects have attributes of."""
    return RESERVED.get(word) or private(word)
