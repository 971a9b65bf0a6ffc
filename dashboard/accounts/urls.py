from django.urls import path

from dashboard.accounts import views

urlpatterns = [
    path("sign-in", views.sign_in, name="sign-in"),
    path("sign-in/<token>", views.follow_link),
]
