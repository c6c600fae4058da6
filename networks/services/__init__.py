"""The actions on stored networks that pages and REST share. Each function checks its own permissions."""
