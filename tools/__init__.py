"""The code that builds the site. It is not part of the package."""
