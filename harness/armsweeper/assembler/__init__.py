"""Source text in, an Image out."""
