"""From a query to hits, in stages that return values. `pipeline` puts them in order."""
