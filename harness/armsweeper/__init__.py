"""Minesweeper in ARM assembly: play it, step through it, change it and test it."""

__version__ = "1.0.0"
