"""Rate limits that hold across processes and machines."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from qaeval.models import Tally


def wait(key: str, limit: int, seconds: float) -> float:
    """Count one event. Returns 0 if it is among the window's first `limit`, and else the seconds that remain."""
    now, hashed = timezone.now(), salted_hmac("qaeval.rates", key, algorithm="sha256").hexdigest()
    until = now + timedelta(seconds=seconds)
    with transaction.atomic():
        tally, new = Tally.objects.select_for_update().get_or_create(key=hashed, defaults={"until": until})
        if tally.until <= now:
            tally.count, tally.until = 0, until
        if tally.count >= limit:
            return (tally.until - now).total_seconds()
        tally.count += 1
        tally.save(force_update=True)
    if new:
        Tally.objects.filter(until__lt=now - timedelta(hours=1)).delete()
    return 0.0
