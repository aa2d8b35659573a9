"""Chapter 4. Comparing every pair."""
