"""The pages of a network, a module for each tab or task."""
