"""XDSL, the format of GeNIe."""
