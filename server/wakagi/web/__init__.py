"""HTTP: thin routes that load, act and render."""
