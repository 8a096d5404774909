"""Draws every picture under textures/ but the thumbnails."""
