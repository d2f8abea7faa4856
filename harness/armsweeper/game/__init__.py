"""Minesweeper as Python sees it: settings, moves, files, and the two engines."""
