"""The boto3 client, and what depends on where it points."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings

from qaeval.errors import QaevalError
from qaeval.recruiters.address import is_loopback
from qaeval.safety.redaction import scrub
from qaeval.studies.pay.ledger import Refused, Unknown

if TYPE_CHECKING:
    import boto3
    from mypy_boto3_mturk import MTurkClient

AWS_ENDPOINT = "https://mturk-requester.us-east-1.amazonaws.com"
CLOSURE = "AWS announced that Mechanical Turk closes on 30 September 2026."
_AWS_SUBMIT_ORIGINS = ("https://www.mturk.com", "https://workersandbox.mturk.com")
_one_at_a_time = threading.Lock()  # Threads may share boto3's clients, but not its sessions.


def default_endpoint() -> str:
    by_aws_convention = os.environ.get("AWS_ENDPOINT_URL_MTURK") or os.environ.get("AWS_ENDPOINT_URL")
    return settings.QAEVAL_MTURK_ENDPOINT or by_aws_convention or AWS_ENDPOINT


def is_aws(url: str) -> bool:
    return (urlsplit(url).hostname or "").rstrip(".").endswith((".amazonaws.com", ".api.aws"))


def submit_origins(endpoint: str) -> set[str]:
    """Where a worker's browser may be sent with a finished assignment. A stand-in takes those posts itself."""
    parts = urlsplit(endpoint)
    own = () if is_aws(endpoint) else (f"{parts.scheme}://{parts.netloc}",)
    return {*_AWS_SUBMIT_ORIGINS, *own, *(origin.rstrip("/") for origin in settings.QAEVAL_MTURK_SUBMIT_ORIGINS)}


@contextmanager
def connect(endpoint: str) -> Iterator["MTurkClient"]:
    """A client whose failures reach the researcher as plain messages."""
    import boto3  # Slow to import, and web processes seldom need it.
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError

    # Adaptive retries slow the whole client down when MTurk throttles it.
    timeout = settings.QAEVAL_MARKETPLACE_TIMEOUT
    config = Config(
        retries={"mode": "adaptive", "total_max_attempts": 4}, connect_timeout=timeout, read_timeout=timeout
    )
    if local := is_loopback(endpoint):
        config = config.merge(Config(proxies={}))
    try:
        with _one_at_a_time:
            session = _stand_in_session() if local else boto3.Session()  # A new one notices changed keys.
            mturk = session.client("mturk", region_name="us-east-1", endpoint_url=endpoint, config=config)
        yield mturk
    except (BotoCoreError, ClientError) as error:
        closure = f" {CLOSURE}" if is_aws(endpoint) else ""
        raise QaevalError(scrub(f"MTurk at {endpoint}: {error}{closure}")) from error


@cache
def _stand_in_session() -> "boto3.Session":
    """A stand-in needs no real keys, and these stop boto3 from searching for some."""
    import boto3

    return boto3.Session(aws_access_key_id="stand-in", aws_secret_access_key="stand-in")


@contextmanager
def outcomes() -> Iterator[None]:
    """boto3's failures, sorted into those where MTurk said no and those where it may have acted."""
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        yield
    except ClientError as error:
        status = error.response["ResponseMetadata"].get("HTTPStatusCode", 500)
        if error.response.get("Error", {}).get("Code") == "ThrottlingException":  # It may come as a 400.
            status = 429
        raise (Refused(f"MTurk: {error}", status) if status < 500 else Unknown(f"MTurk: {error}")) from error
    except BotoCoreError as error:
        raise Unknown(f"MTurk: {error}") from error
