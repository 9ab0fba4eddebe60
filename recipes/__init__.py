"""How the shipped weights were made. These run on a GPU, and two of them need `transformers`."""
