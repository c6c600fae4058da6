"""The pages for versions: comparing, tracing, reverting and bringing a file back."""
