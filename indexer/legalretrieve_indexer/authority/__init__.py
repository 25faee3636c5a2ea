"""A case's authority: its court's rank, its history, who cites it and how it is cited."""
