"""Work that takes too long for a request: one record and one life cycle, whichever process runs it."""
