"""The score table and the downloads."""

from itertools import islice
from typing import Any

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from qaeval.admin.base import StudyPage
from qaeval.admin.uploads import TakesUploads
from qaeval.studies import caveats, exports, results
from summarizers.rouge import METRICS

_SHARES = ["score", "ci_low", "ci_high", "bound_low", "bound_high", *METRICS]


class Results(TakesUploads):
    name = "results"
    kind = "answers"

    def context(self) -> dict[str, Any]:
        everything = "without_exclusions" in self.request.GET
        table = results.system_scores(self.study, everything)
        table[_SHARES] *= 100
        return {
            "rows": table.astype(object).where(table.notna(), None).to_dict("records"),
            "answered": bool(table["answers"].any()),
            "provisional": bool(table["unmarked"].any()),
            "caveats": [
                caveat
                for caveat in caveats.of(self.study, without_exclusions=everything)
                if caveat != caveats.SIMULATED
            ],
            "amendments": self.study.events.filter(amendment=True),
            "without_exclusions": everything,
            "any_excluded": self.study.assignments.exclude(exclusion="").exists(),
            "tables": exports.TABLES,
        }


class Export(StudyPage):
    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        if self.item not in exports.TABLES:
            raise Http404
        view = exports.View("real_ids" in request.GET, "without_exclusions" in request.GET)
        lines = exports.as_csv(self.study, self.item, view)
        chunks = iter(lambda: "".join(islice(lines, 500)), "")
        disposition = content_disposition_header(True, exports.file_name(self.study, self.item, view))
        return StreamingHttpResponse(chunks, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})
