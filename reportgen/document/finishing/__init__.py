"""What is done to the blocks once the sections have written them."""
