"""Geometry for the SVG templates. No markup and no words."""
