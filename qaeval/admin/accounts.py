"""Users, groups and teams, in the admin's theme."""

from typing import Any

from django import forms as django_forms
from django.contrib.auth import admin as auth
from django.contrib.auth.models import Permission
from django.http import HttpRequest
from rest_framework.authtoken.models import Token
from unfold import forms
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldBooleanWidget

from qaeval.admin.merging import SEEN, MergingForm
from qaeval.models import Team


def _creates_studies() -> django_forms.BooleanField:
    return django_forms.BooleanField(
        label="May create studies",
        required=False,
        widget=UnfoldBooleanWidget,
        help_text="They can then spend from this server's marketplace accounts. A marker doesn't need it.",
    )


def _permission() -> Permission:
    return Permission.objects.get(content_type__app_label="qaeval", codename="add_study")


class NewUserForm(forms.UserCreationForm):
    creates_studies = _creates_studies()


class UserForm(MergingForm, forms.UserChangeForm):
    creates_studies = _creates_studies()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["creates_studies"] = _permission() in self.initial.get("user_permissions", ())


class MergingModelForm(MergingForm, django_forms.ModelForm):
    pass


class UserAdmin(auth.UserAdmin, ModelAdmin):
    form = UserForm
    add_form = NewUserForm
    fieldsets = (
        (None, {"fields": ("username", "password", "creates_studies", SEEN)}),
        *(auth.UserAdmin.fieldsets or ())[1:],
    )
    readonly_fields = ("last_login", "date_joined")
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "creates_studies")}),)
    change_password_form = forms.AdminPasswordChangeForm

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.is_staff = True  # Every page for researchers and markers is in the admin.
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change or "creates_studies" in form.edited:
            permissions = form.instance.user_permissions
            (permissions.add if form.cleaned_data["creates_studies"] else permissions.remove)(_permission())

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The page that confirms a deletion prints each related row, and a token prints as its key."""
        rows, *rest = super().get_deleted_objects(objs, request)
        keys = list(Token.objects.filter(user__in=objs).values_list("key", flat=True))

        def hidden(row: Any) -> Any:
            if isinstance(row, list):
                return list(map(hidden, row))
            return "API token" if any(key in row for key in keys) else row

        return hidden(rows), *rest


class GroupAdmin(auth.GroupAdmin, ModelAdmin):
    form = MergingModelForm


class TeamAdmin(ModelAdmin):
    form = MergingModelForm
    actions = None

    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(*args, widgets={"members": UnfoldAdminCheckboxSelectMultipleWidget}, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """The command line finds its team by name."""
        return ["name"] if obj and obj == Team.default() else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # A team holds the record of who has read what.
