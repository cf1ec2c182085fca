"""Everything that looks for an answer."""
