"""The live page and the socket that feeds it."""
