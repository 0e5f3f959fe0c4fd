from django.apps import AppConfig


class QaevalConfig(AppConfig):
    name = "qaeval"
    verbose_name = "qaeval"
