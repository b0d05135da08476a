// Survey.
