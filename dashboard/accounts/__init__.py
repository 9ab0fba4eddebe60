"""Users, logging in, and the link that creates the first admin."""
