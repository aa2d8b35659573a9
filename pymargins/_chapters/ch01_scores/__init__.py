"""Chapter 1. Scores, margins and regret."""
