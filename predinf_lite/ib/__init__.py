"""The information bottleneck for tables: its solver, curve and phase transitions."""
