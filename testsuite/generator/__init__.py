"""Seeded C programs, free of undefined behaviour, in the shapes that libpar looks for."""
