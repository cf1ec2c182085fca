# Compiled because every no of a batch may come here.
