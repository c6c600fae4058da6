"""The subcommands of `bayeskeep`."""
