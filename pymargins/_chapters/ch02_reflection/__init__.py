"""Chapter 2. Reflecting a score."""
