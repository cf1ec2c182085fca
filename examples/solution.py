"""A wrong answer to LeetCode 1723: it gives each job, longest first, to the least busy worker."""


class Solution:
    def minimumTimeRequired(self, jobs: list[int], k: int) -> int:
        loads = [0] * k
        for job in sorted(jobs, reverse=True):
            loads[loads.index(min(loads))] += job
        return max(loads)
