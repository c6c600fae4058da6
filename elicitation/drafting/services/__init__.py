"""Editing and rebasing a change request, with due warning of what experts would lose."""
