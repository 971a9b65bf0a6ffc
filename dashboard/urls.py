from django.urls import include, path

from dashboard.api import api
from dashboard.metrics import metrics

urlpatterns = [
    path("metrics", metrics),
    path("api/v1/", api.urls),
    path("", include("dashboard.accounts.urls")),
    path("", include("dashboard.pages.urls")),
    path("p/<int:project_id>/", include("dashboard.alerts.urls")),
]
