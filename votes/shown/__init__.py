"""Masking and rendering an answer once, ahead of the battles that show it."""
