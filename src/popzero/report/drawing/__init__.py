"""Drawings as terminal text, and as pictures. Only the pictures need Pillow."""
