"""Scores weights and decisions on labelled images and clips."""
