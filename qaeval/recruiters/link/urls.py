from django.urls import path

from qaeval.recruiters.link import views

app_name = "link"
urlpatterns = [
    path("<str:key>/", views.Join.as_view(), name="join"),
    path("task/<str:token>/", views.Task.as_view(), name="task"),
    path("status/<str:token>/", views.Status.as_view(), name="status"),
]
