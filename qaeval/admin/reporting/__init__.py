"""The pages that turn answers into results."""
