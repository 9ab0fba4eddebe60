"""The one place where the detector and the dashboard meet."""
