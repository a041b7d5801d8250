"""Rules put to work: the recommender, the classifier, and the file that holds either."""
