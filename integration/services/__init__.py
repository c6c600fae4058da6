"""The actions on entered constraints that pages and REST share."""
