"""What is done with evaluations of any task: groups, folds, pairing, ranking, history and gates."""
