"""Systems that are trained with PyTorch, and the pretrained models that others use."""
