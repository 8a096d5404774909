"""Draws every picture under textures/."""
