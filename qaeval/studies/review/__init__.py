"""Reviewing workers: excluding, blocking and erasing."""
