"""The networks, as PyTorch modules. Importing one imports torch."""

from importlib import import_module

from PIL import Image

# Ultralytics swaps in an `open` that tries to install a plugin whenever a file is no image.
pillows_open = Image.open
import_module("ultralytics")
Image.open = pillows_open
