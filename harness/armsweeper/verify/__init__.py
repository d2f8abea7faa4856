"""Testing assembly against the reference: our own game, and students' coursework."""
