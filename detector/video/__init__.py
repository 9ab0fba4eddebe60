"""Reading and writing pictures: images, video files and live streams."""
