"""The pages on which admins manage accounts and roles."""
