"""For whoever runs the system: probes, metrics and the status page."""
