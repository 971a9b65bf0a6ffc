from django.contrib.auth.views import LogoutView
from django.urls import include, path

from dashboard.accounts import settings_views, views

_settings = [
    path("members/<int:membership_id>", settings_views.change_member, name="change-member"),
    path("invitations/<int:invitation_id>", settings_views.withdraw_invitation, name="withdraw-invitation"),
    path("keys", settings_views.api_keys, name="settings-keys"),
    path("keys/<int:key_id>", settings_views.revoke_key, name="revoke-key"),
    path("detection", settings_views.detection, name="settings-detection"),
    path("data", settings_views.data, name="settings-data"),
    path("delete", settings_views.delete_project, name="delete-project"),
]

urlpatterns = [
    path("sign-in", views.SignIn.as_view(), name="sign-in"),
    path("sign-in/<token>", views.follow_link),
    path("sign-out", LogoutView.as_view(next_page="sign-in"), name="sign-out"),
    path("join/<token>", views.join),
    path("account", views.account, name="account"),
    path("projects/new", views.new_project, name="new-project"),
    path("p/<int:project_id>/settings", settings_views.team, name="settings"),
    path("p/<int:project_id>/settings/", include(_settings)),
]
