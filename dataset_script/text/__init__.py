"""What is worked out once for each text. `features` calls the rest."""
