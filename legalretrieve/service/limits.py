"""What one request may ask for."""

MAX_BODY_BYTES = 32 << 20
# Commas and opening brackets bound the number of JSON values. Millions take seconds and gigabytes to parse.
MAX_BODY_SEPARATORS = 1_000_000
MAX_DOCUMENTS = 1000
MAX_SENTENCES = 20_000
MAX_HITS = 100
MAX_DEPTH = 1000
MAX_OFFSET = 10_000
MAX_QUERIES = 100
# In Base64, which is a third longer, a file must still fit in a body.
MAX_UPLOAD_BYTES = 20 << 20
UPLOAD_SECONDS = 60
MAX_SKIPPED = 10_000  # in one call of /v1/add, whose answer gives a reason for each
READY_SECONDS = 5
