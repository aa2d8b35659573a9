"""Chapter 8. Is the all-pairs loss consistent?"""
