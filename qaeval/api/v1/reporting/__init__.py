"""The routes that turn answers into results."""
