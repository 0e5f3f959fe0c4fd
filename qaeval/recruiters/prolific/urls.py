from django.urls import path

from qaeval.recruiters.prolific import views

app_name = "prolific"
urlpatterns = [
    path("<str:key>/", views.Enter.as_view(), name="enter"),
    path("task/<str:token>/", views.Task.as_view(), name="task"),
]
