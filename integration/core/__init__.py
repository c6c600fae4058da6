"""INCIDENT and the IPFP family, as pure functions. No Django."""
