"""The participants' side of the stand-in: the studies on offer, completing one, and returning it."""

from functools import partial
from html import escape

from qaeval.recruiters import standins
from qaeval.recruiters.prolific.standin import researcher
from qaeval.recruiters.prolific.standin.marketplace import Marketplace
from qaeval.recruiters.prolific.standin.records import Refusal, new_id
from qaeval.recruiters.standins import Reply

page = partial(standins.page, "Prolific stand-in")


def respond(market: Marketplace, method: str, path: str, fields: dict[str, str], session: str) -> Reply:
    match method, path:
        case "GET", "/":
            who = fields.get("participant") or new_id()
            offers = "".join(
                f"<li>{escape(study.properties['name'])} ({study.open_places} places)"
                f"{standins.button('/start', 'Take part', study=study.id, participant=who)}</li>"
                for study in market.studies.values()
                if market.can_start(study, who)
            )
            link = f'<p><a href="{researcher.HOME}">Act as the researcher</a></p>'
            return Reply(200, page(f"<p>You are {escape(who)}.</p><ul>{offers}</ul>{link}"))
        case "POST", "/start":
            work = market.start(market.study(fields.get("study", "")), fields.get("participant", ""))
            return Reply(303, "", headers={"Location": market.address(work), "Set-Cookie": f"submission={work.id}"})
        case "GET", "/submissions/complete":
            market.complete(work := market.submission(session), fields.get("cc", ""))
            asked = standins.button("/return", "Return the submission") if work.return_requested else ""
            return Reply(200, page(f"<p>Submitted with the code {escape(work.code or '')}.</p>{asked}"))
        case "POST", "/return":
            market.give_back(market.submission(session))
            return Reply(200, page("<p>The submission was returned.</p>"))
    raise Refusal("There is no such page.")
