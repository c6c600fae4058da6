"""The pages on which a change request is listed, written, edited and rebased."""
