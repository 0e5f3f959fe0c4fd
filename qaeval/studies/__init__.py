"""What can be done to a study. Pages, commands and Celery tasks all call these functions."""
