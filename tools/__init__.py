"""The commands behind `make`. They are not part of the package."""
