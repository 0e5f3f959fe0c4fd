import os
import shutil
import uuid

import psycopg
import pytest
import redis
from playwright.sync_api import sync_playwright

from tests.support.installation import Installation


@pytest.fixture
def site(tmp_path):
    """The default installation: SQLite and the file-backed broker."""
    installation = Installation(tmp_path)
    yield installation
    installation.stop()


@pytest.fixture(params=["sqlite", "postgres-and-redis"])
def any_site(request, site):
    if request.param != "sqlite":
        postgres, broker = os.environ.get("QAEVAL_TEST_POSTGRES_URL"), os.environ.get("QAEVAL_TEST_REDIS_URL")
        if not (postgres and broker):
            pytest.skip("needs PostgreSQL and Redis, which .ci/run starts")
        name = f"qaeval_{uuid.uuid4().hex}"
        with psycopg.connect(postgres, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        redis.from_url(broker).flushdb()
        site.environment.update(DATABASE_URL=f"{postgres.rpartition('/')[0]}/{name}", CELERY_BROKER_URL=broker)
    return site


@pytest.fixture
def browser():
    names = (os.environ.get("QAEVAL_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("needs Chromium on PATH, or its path in QAEVAL_TEST_CHROMIUM")
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--test-third-party-cookie-phaseout"]
        chromium = playwright.chromium.launch(executable_path=path, args=flags)
        yield chromium
        chromium.close()
