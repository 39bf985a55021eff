"""Brings what format version 1 saved up to date."""
