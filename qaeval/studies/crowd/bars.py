"""Who may do no more work that counts: the blocked, and those all of whose finished tasks in a study are excluded."""

from qaeval.models import Study
from qaeval.models.pending import HIDDEN_BATCHES
from qaeval.studies.core import sql

BLOCKED = "Submitted after the worker was blocked."

# Work that was excluded only for a block is passed over, or else unblocking wouldn't be enough to lift the bar.
REASON = f"""COALESCE(
    NULLIF((
        SELECT done.exclusion FROM qaeval_assignment AS done
        WHERE done.study_id = %s AND done.worker_id = worker.id AND (done.imported OR done.submitted_at IS NOT NULL)
          AND done.exclusion <> '{BLOCKED}' AND done.batch NOT IN ({HIDDEN_BATCHES})
        ORDER BY done.exclusion <> '', done.id DESC LIMIT 1
    ), ''),
    CASE WHEN worker.blocked THEN '{BLOCKED}' ELSE '' END
)"""
"""SQL for the reason that further work by `worker` is excluded for, or else ''. Its parameter is the study's id."""


def holds(study: Study, worker_id: int, *, lock: bool = False) -> bool:
    """With `lock`, the worker's row stays locked until the transaction ends."""
    statement = f"SELECT {REASON} FROM qaeval_worker AS worker WHERE id = %s {sql.row_lock() if lock else ''}"
    return any(reason for (reason,) in sql.run(statement, study.pk, worker_id))
