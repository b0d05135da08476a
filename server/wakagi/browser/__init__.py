"""The browser edition: the same application, run by Pyodide. Its scripts are in static/browser/."""
