"""What a lecturer hands out."""
