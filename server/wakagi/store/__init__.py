"""The database, which holds all lasting state."""
