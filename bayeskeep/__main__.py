"""Runs the `bayeskeep` command as `python -m bayeskeep`."""

from bayeskeep.cli import main

if __name__ == "__main__":
    main()
