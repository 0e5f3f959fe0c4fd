"""Django's user and group pages, in the admin's theme."""

from django.contrib.auth import admin as auth
from unfold import forms
from unfold.admin import ModelAdmin


class UserAdmin(auth.UserAdmin, ModelAdmin):
    form = forms.UserChangeForm
    add_form = forms.UserCreationForm
    change_password_form = forms.AdminPasswordChangeForm


class GroupAdmin(auth.GroupAdmin, ModelAdmin):
    pass
