"""Using the worker's pages with Django's test client, which here keeps no cookies and checks CSRF."""

from bs4 import BeautifulSoup
from django.test import Client

RIGHT = {"answer-1": "Ada", "answer-2": "red"}


def visit(url, data=None, **options):
    client = Client(enforce_csrf_checks=True)
    response = (
        client.get(url, follow=True, **options) if data is None else client.post(url, data, follow=True, **options)
    )
    response.url = response.redirect_chain[-1][0] if response.redirect_chain else url
    response.html = BeautifulSoup(response.text, "html.parser")
    response.heading = response.html.h1.get_text()
    response.summary = response.html.select_one("#summary ul")
    return response
