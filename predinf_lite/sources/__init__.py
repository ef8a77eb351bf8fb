"""Where symbols come from: machines, example processes and data, and their tables."""
