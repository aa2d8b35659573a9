"""The package timed against its peers. Run it as `python -m benchmarks`."""

import os

# The numerical libraries read these once, as they load.
for _library in ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON"):
    os.environ[f"{_library}_NUM_THREADS"] = "1"
os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
