"""Chapter 7. Calibration and regret bounds."""
