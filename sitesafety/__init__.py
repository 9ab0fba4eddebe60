"""Wiring: settings, the command line, and the worker."""
