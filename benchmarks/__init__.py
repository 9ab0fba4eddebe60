"""Measurements. Speed targets live here, never in tests."""
