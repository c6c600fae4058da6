"""The mathematics of the analyses, on network values."""
