"""An assembled program, and the files that can be written from it."""
