"""Chapter 3. From conditional to population risk."""
