"""Checks of witnesses and certificates. They share no logic with the solvers."""
