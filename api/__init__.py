"""The public functions and their results, which join the solvers, checks and formats."""
