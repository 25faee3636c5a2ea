"""What a case is worth as authority: its court's rank, its history, who cites it and how it is cited."""
