"""A network's past versions: comparing them, tracing an entry, reverting, and edited exports that come back."""
