"""Following a program as it runs, forwards and backwards. Nothing here draws a screen."""
