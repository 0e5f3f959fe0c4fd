from django.urls import path

from qaeval.recruiters.mturk import views

app_name = "mturk"
urlpatterns = [
    path("<str:key>/", views.Enter.as_view(), name="enter"),
    path("task/<str:token>/", views.Task.as_view(), name="task"),
]
