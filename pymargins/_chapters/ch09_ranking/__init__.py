"""Chapter 9. From pairwise probabilities to a ranking."""
