"""From a user's filters to the stored facets and phrases that select cases."""
