"""Users and their roles, logging in, and the one method that scopes rows by them."""
