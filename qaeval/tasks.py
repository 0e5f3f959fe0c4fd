"""Celery's door: one task, which takes a job's id and delegates."""

from collections.abc import Callable

from qaeval.celery import app
from qaeval.models import Job
from qaeval.recruiters import registry
from qaeval.studies import generation, jobs

HANDLERS: dict[str, Callable[[jobs.Run], None]] = {
    Job.Kind.GENERATE: generation.run,
    Job.Kind.SYNC: lambda held: registry.of(held.job.study).sync(held),
}


@app.task(name=jobs.TASK_NAME)
def run_job(job_id: int) -> None:
    jobs.run(job_id, lambda held: HANDLERS[held.job.kind](held))
