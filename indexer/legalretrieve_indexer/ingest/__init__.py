"""Check, analyse and store cases, and decide which stored ones they replace."""
