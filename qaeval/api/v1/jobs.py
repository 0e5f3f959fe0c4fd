"""Long work, and polling it."""

from django.db.models import QuerySet
from rest_framework.reverse import reverse
from rest_framework.serializers import BooleanField, ModelSerializer, Serializer, SerializerMethodField

from qaeval.api.base import StudyRoute, operation
from qaeval.models import Job


class JobSerializer(ModelSerializer):
    url = SerializerMethodField()
    finished = BooleanField(source="settled", help_text="Poll until this is true, then look at `error`.")

    class Meta:
        model = Job
        fields = ["id", "url", "kind", "target", "state", "finished", "done", "total", "current", "error", "result"]

    def get_url(self, job: Job) -> str:
        return reverse("api-v1:job", [self.context["view"].study.slug, job.pk], request=self.context["request"])


class StartedSerializer(Serializer):
    jobs = JobSerializer(many=True)


class Jobs(StudyRoute):
    @operation(rows=JobSerializer)
    def get(self) -> QuerySet[Job]:
        """The study's jobs.

        There is one for each piece of work, such as a system's summaries. Asking for that work again reuses it.
        """
        return self.study.jobs.all()


class OneJob(StudyRoute):
    @operation(reply=JobSerializer)
    def get(self) -> Job:
        """Poll a job."""
        return self.chosen(self.study.jobs.all())
