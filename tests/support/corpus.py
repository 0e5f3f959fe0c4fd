"""The CNN/DailyMail corpus in the shapes that users have it, with made-up text under the real ids."""

from qaeval.datasets import cnndm20


def stand_in_articles():
    keys = ["0" * 40, *cnndm20.stories()]
    return [
        {
            "id": key,
            "article": f"(CNN)Story {n} starts.\nA caption\nIt goes on. It ends.",
            "highlights": ["One. Two", "Three"],
        }
        for n, key in enumerate(keys)
    ]


def as_on_the_hub(rows):
    """One line an article, and " ." after each line that had no closing punctuation."""

    def closed(lines):
        return [line if line[-1] in ".!?'`\"’”)" else line + " ." for line in lines if line.strip()]

    return [
        {
            "article": " ".join(closed(r["article"].split("\n"))),
            "highlights": "\n".join(closed(r["highlights"])),
            "id": r["id"],
        }
        for r in rows
    ]
