"""A study as Prolific's API takes it."""

DRAFT = {
    "name": "Mills",
    "description": "Read a short text.",
    "external_study_url": "http://127.0.0.1/enter?PROLIFIC_PID={{%PROLIFIC_PID%}}",
    "prolific_id_option": "url_parameters",
    "total_available_places": 2,
    "estimated_completion_time": 5,
    "reward": 100,
    "completion_codes": [{"code": "DONE", "code_type": "COMPLETED", "actions": [{"action": "MANUALLY_REVIEW"}]}],
}
