"""The workers' side of the stand-in: a list of HITs, a frame around each, and externalSubmit."""

from functools import partial
from html import escape
from urllib.parse import urlencode

from qaeval.recruiters import standins
from qaeval.recruiters.mturk.standin.marketplace import Listing, Marketplace, Refusal

page = partial(standins.page, "MTurk stand-in")


def respond(market: Marketplace, origin: str, method: str, path: str, fields: dict[str, str]) -> str:
    worker = fields.get("workerId", "WORKER1")
    match method, path:
        case "GET", "/":
            links = [
                f'<li><a href="/preview?{escape(urlencode({"hitId": hit.id, "workerId": worker}))}">'
                f"{escape(hit.properties['Title'])}</a> (${hit.properties['Reward']}, {hit.available} left)</li>"
                for hit in market.hits.values()
                if market.can_accept(hit, worker)
            ]
            who = f'<form><label>Worker id <input name="workerId" value="{escape(worker)}"></label></form>'
            return page(f"{who}<ul>{''.join(links)}</ul>")
        case "GET", "/preview":
            hit = market.hit(fields.get("hitId", ""))
            button = standins.button("/accept", "Accept", hitId=hit.id, workerId=worker)
            return page(button + _frame(hit, assignmentId="ASSIGNMENT_ID_NOT_AVAILABLE"))
        case "POST", "/accept":
            hit = market.hit(fields.get("hitId", ""))
            work = market.accept(hit, worker)
            button = standins.button("/return", "Return", assignmentId=work.id)
            return page(button + _frame(hit, assignmentId=work.id, workerId=worker, turkSubmitTo=origin))
        case "POST", "/return":
            market.give_back(fields.get("assignmentId", ""))
            return page("<p>The HIT was returned.</p>")
        case "POST", "/mturk/externalSubmit":
            market.submit(fields)
            return page("<p>The HIT was submitted.</p>")
    raise Refusal("There is no such page.")


def _frame(hit: Listing, **parameters: str) -> str:
    url = hit.url + ("&" if "?" in hit.url else "?") + urlencode({"hitId": hit.id, **parameters})
    return f'<iframe title="HIT" sandbox="allow-forms allow-scripts allow-same-origin" src="{escape(url)}"></iframe>'
