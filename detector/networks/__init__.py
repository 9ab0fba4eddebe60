"""The networks, as PyTorch modules. Importing one imports torch."""
