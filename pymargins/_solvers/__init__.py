"""Numerical methods on checked arrays. They know nothing of names or of public results."""
