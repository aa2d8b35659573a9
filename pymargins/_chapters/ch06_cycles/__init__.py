"""Chapter 6. When preferences cycle."""
