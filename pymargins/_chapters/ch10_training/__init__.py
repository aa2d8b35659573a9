"""Chapter 10. Training with margins."""
