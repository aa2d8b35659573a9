"""What turns the notebooks into the site, its editions and its browser notebooks."""
