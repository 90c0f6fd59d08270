"""From a study's file to its features and folds, with an account of every row."""
