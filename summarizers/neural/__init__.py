"""What the trained models share: batches, vocabularies, checkpoints and the training loop."""
