"""What a document is made of, whatever it says and whichever format prints it."""
