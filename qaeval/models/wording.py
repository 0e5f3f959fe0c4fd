"""The texts that a new study starts with. A researcher can edit each of them."""

TITLE = "Read a short summary and answer questions"

CONSENT = """\
This is a research study of how well short summaries inform their readers.

We record your answers, when you start and submit each task, and the id under which you take part. We do not store \
your name or IP address. Answers may be published, so do not type anything personal.

Taking part is voluntary, and you may stop at any time. You must be 18 or older. News stories may mention crime, \
accidents or death."""

INSTRUCTIONS = """\
Read the summary, then answer each question in a few words.

Use the summary alone. Do not search the web or rely on what you already know.

Some summaries leave out what a question asks for. If so, tick "The summary doesn't say". That is a useful answer."""

RUBRIC = """\
Mark the meaning, not the spelling. Example: "Who opened the bridge?", with the gold answer "The mayor and the bishop".

1 (correct): says the same thing. "the bishop and the town's mayor", "mayor + bishp".

0.5 (partly correct): a right part, or right but vaguer. "the mayor", "town leaders".

0 (wrong): wrong, contradictory or empty of content. "the builder", "not the mayor", "no idea"."""
