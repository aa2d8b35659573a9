"""The numerical methods behind the public functions. They take checked input."""
