from django.urls import path

from dashboard.alerts import views

urlpatterns = [
    path("alerts", views.overview, name="alerts"),
    path("alerts/new", views.edit, name="new-alert"),
    path("alerts/preview", views.preview, name="preview-alert"),
    path("alerts/<int:alert_id>", views.edit, name="edit-alert"),
    path("alerts/<int:alert_id>/test", views.test, name="test-alert"),
    path("alerts/<int:alert_id>/delete", views.delete, name="delete-alert"),
    path("alerts/deliveries/<int:delivery_id>/retry", views.retry, name="retry-delivery"),
]
