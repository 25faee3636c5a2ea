"""Who speaks in each sentence of an English judgment that is shown, learned in context."""
