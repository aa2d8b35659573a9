"""One folder for each chapter, which the engines find. A chapter may import from an earlier one."""
