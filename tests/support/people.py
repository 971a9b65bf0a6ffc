"""Signed-in HTTP clients for pages."""

import httpx
from django.contrib.auth.models import User

from dashboard.accounts import links
from tests.support.windows import unique


class Visitor(httpx.Client):
    def __init__(self, server, user=None):
        super().__init__(base_url=server.url, timeout=30)
        self.user = user
        if user:
            self.get(links.create_link(user, server.url))
        self.get("/sign-in")

    def submit(self, path, **fields):
        return self.post(path, data={"csrfmiddlewaretoken": self.cookies["lapse_csrf"], **fields})


def member(server, project=None, role=None):
    user = User.objects.create_user(unique("user"))
    if project:
        project.memberships.create(user=user, role=role)
    return Visitor(server, user)
