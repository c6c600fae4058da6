"""The engineer's pages about a panel and its answers."""
