"""Frames in, findings out. Knows nothing of Django, and is told the time."""

import os

# Both libraries call home unless told not to, and Ultralytics installs packages by itself.
os.environ.update(
    OPENVINO_TELEMETRY_OPTOUT="1", YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0"
)
