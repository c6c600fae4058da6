"""The change request itself: its model, and opening, updating and closing it. The rest of the app builds on this."""
