"""What each lab's own comparisons say, whatever any model has learned."""
