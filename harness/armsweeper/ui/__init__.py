"""What people see: the line-mode dialogue and the full screens."""
