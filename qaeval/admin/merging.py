"""Forms that save only what their user changed. Every form that shows stored values must be one."""

import json
from typing import Any

from django import forms

from qaeval.phrases import quoted, with_plain_line_ends

SEEN = "seen"
Plain = str | bool | list[str]


class MergingForm(forms.Form):
    """The page carries the values that it was shown. Validate and save it under one lock, with `initial` as of then.

    A field that its user left alone takes the stored value. One that both they and someone else have changed is an
    error, which shows the other version. Sending that page again replaces it.
    """

    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.edited: set[str] = set()
        for name, field in self.fields.items():
            if isinstance(field.widget, forms.TextInput) and "\n" in str(self._stored(name)):
                field.widget = forms.Textarea({"rows": 2})  # A browser drops the line breaks from a one-line box.

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name != SEEN:
            return super().get_initial_for_field(field, field_name)
        return json.dumps({name: self._stored(name) for name in self._open_fields()}, ensure_ascii=False)

    @property
    def shown(self) -> dict[str, Plain] | None:
        """What the page showed. None if it doesn't say, as when a script sends the form."""
        try:
            values = json.loads(self.data.get(self.add_prefix(SEEN), ""))
        except ValueError:
            return None
        return values if isinstance(values, dict) else None

    def is_edited(self, name: str) -> bool:
        before = self._stored(name) if self.shown is None else self.shown.get(name)
        return before is not None and self._typed(name) != before

    def edits(self) -> dict[str, Any]:
        """Once it is valid: the fields that its user changed."""
        return {name: value for name, value in self.cleaned_data.items() if name in self.edited}

    def full_clean(self) -> None:
        if not self.is_bound:
            return super().full_clean()
        self.edited, shown = set(filter(self.is_edited, self._open_fields())), self.shown or {}
        changed_twice = [
            name for name in self.edited if name in shown and self._stored(name) not in (shown[name], self._typed(name))
        ]
        self.data = self.data.copy()  # type: ignore[attr-defined]
        for name in self._open_fields():
            if name not in self.edited:
                self._fill(name, self._stored(name))
        self._fill(SEEN, self[SEEN].initial)
        super().full_clean()
        for name in changed_twice:
            self.add_error(name, f"Someone has just changed this to {self._said(name)}. Save again to replace that.")
        return None

    def _open_fields(self) -> list[str]:
        return [name for name, field in self.fields.items() if not (field.disabled or field.widget.is_hidden)]

    def _stored(self, name: str) -> Plain:
        return "" if name == SEEN else _plain(self.fields[name], self.get_initial_for_field(self.fields[name], name))

    def _typed(self, name: str) -> Plain:
        return _plain(self.fields[name], self[name].data)

    def _fill(self, name: str, value: Plain) -> None:
        data: Any = self.data
        if isinstance(value, list):
            data.setlist(self.add_prefix(name), value)
        else:
            data[self.add_prefix(name)] = "on" * value if isinstance(value, bool) else value

    def _said(self, name: str) -> str:
        value = self._stored(name)
        labels = {str(key): str(label) for key, label in getattr(self.fields[name], "choices", ())}
        texts = [labels.get(text, text) for text in (value if isinstance(value, list) else [str(value)])]
        return quoted(text := ", ".join(texts), len(text))


def _plain(field: forms.Field, value: Any) -> Plain:
    if isinstance(field, forms.BooleanField):
        return bool(value)
    if isinstance(value := field.prepare_value(value), list | tuple):
        return sorted(map(str, value))
    return "" if value is None else with_plain_line_ends(str(value)).strip()
