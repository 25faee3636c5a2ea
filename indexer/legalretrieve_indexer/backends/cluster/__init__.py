"""An index on Elasticsearch or OpenSearch, through the plain REST API."""
