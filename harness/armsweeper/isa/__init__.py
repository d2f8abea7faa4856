"""The A32 instruction set: what each instruction reads, writes and computes."""
