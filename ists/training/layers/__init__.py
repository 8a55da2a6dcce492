"""What both networks are made of and trained with."""
