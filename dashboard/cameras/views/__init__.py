"""The camera pages."""
