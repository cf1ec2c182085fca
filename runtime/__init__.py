"""What any search needs: budgets, arrays, the Cython stand-in and worker processes."""
