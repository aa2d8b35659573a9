"""Chapter 5. Risk as a sum over pairs."""
