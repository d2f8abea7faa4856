"""The reference to instructions and directives, for `help` and for the manual.

The text is in the TOML files here. After changing it, run `scripts/write-reference.py`.
"""
