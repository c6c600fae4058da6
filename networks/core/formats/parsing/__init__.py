"""The rules, the same for every format, by which what a file states becomes a network and an import report."""
