"""The routes of the API, a router in each module. The web page has its own."""
