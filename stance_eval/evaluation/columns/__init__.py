"""Which columns are the predictions: `finding` lists what could be, and `choosing` takes the one that plainly is."""
