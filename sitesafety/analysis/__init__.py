"""Runs the pipeline on files, for the `analyze` command."""
