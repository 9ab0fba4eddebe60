"""Training. Needs torch and OpenCV, but neither PyAV nor OpenVINO."""
