"""People, and how they prove who they are: passwords, invitations, API tokens, and the audit log."""
