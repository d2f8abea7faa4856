"""The front end for Komodo's dialect. Its images equal those of Komodo's assembler, aasm."""
