"""The GNU as dialect."""
