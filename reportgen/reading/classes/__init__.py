"""How files write classes: labels' spellings, one-hot columns and confusion matrices."""
