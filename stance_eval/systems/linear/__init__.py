"""Systems that are scikit-learn models over features."""
