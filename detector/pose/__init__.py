"""Joints of tracked people."""
