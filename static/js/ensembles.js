// Ensembles.
