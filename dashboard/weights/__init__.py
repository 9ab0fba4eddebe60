"""The models page: uploaded weights, their scores, and which are in use."""
