"""What the puzzles are: cases, outcomes and constraint models. Nothing here searches."""
