"""The proposed network, its consequences, approval and merge."""
