"""Zones on a camera's picture, their schedules, and permits."""
