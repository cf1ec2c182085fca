"""A wrong program: it puts each stick, longest first, on the first side with room."""

import sys

numbers = map(int, sys.stdin.read().split())
for _ in range(next(numbers)):
    sticks = sorted((next(numbers) for _ in range(next(numbers))), reverse=True)
    gaps = [sum(sticks) / 4] * 4
    for stick in sticks:
        gaps[next((i for i in range(4) if gaps[i] >= stick), 0)] -= stick
    print("no" if any(gaps) else "yes")
