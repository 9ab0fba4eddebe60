"""Incidents: storing them, handling them, and looking them up."""
