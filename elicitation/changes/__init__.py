"""The change request itself, which every other part of this app builds on."""
