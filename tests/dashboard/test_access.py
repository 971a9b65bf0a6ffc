"""Walks every address with every method, as each kind of visitor. Addresses are collected, so none can be missed."""

import re
from contextlib import closing
from urllib.parse import urlsplit

import httpx
import pytest
from django.apps import apps
from django.urls import URLResolver, get_resolver
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dashboard import routing
from dashboard.accounts import keys, members
from dashboard.accounts.models import Role, Scope
from dashboard.accounts.projects import project_named
from dashboard.alerts.models import Delivery, Notification, State
from dashboard.ingest import routes
from tests.support.deployment import alert_on, forgetful_turn
from tests.support.people import Visitor, member
from tests.support.server import Api
from tests.support.windows import lines, unique

METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")
SAFE = METHODS[:3]
REFUSED = (401, 403, 404, 405)
PRIVATE = "confidential"

# Open to all, and to all who are signed in. Neither kind shows or changes anything of a project's.
PUBLIC = {"/sign-out", "/healthz", "/api/v1/openapi.json", "/sign-in", "/sign-in/{token}", "/join/{token}"}
PERSONAL = {"/", "/account", "/projects/new"}
# The walk would end its own visit.
LAST = "/sign-out"
NOT_FOR_VIEWERS = re.compile(r"/p/\{project_id\}/(settings/.+|alerts/(new|preview|\{alert_id\}))")
FOR_ADMIN_KEYS = re.compile(r"/api/v1/(alerts.*|project)")


def django_paths(patterns, prefix="/"):
    for entry in patterns:
        path = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(entry.pattern))
        yield from django_paths(entry.url_patterns, path) if isinstance(entry, URLResolver) else [path]


class Scene:
    """A project with one of everything that an address can name."""

    def __init__(self, server):
        self.server, self.project = server, project_named(unique(PRIVATE))
        self.owner = member(server, self.project, Role.OWNER)
        with Api(server.url, keys.create_key(self.project, name=PRIVATE)) as api:
            api.post("batch", content=lines(*(forgetful_turn(PRIVATE, turn) for turn in range(1, 9))))
            finding, eviction = api.items(PRIVATE, "findings")[0]["id"], api.items(PRIVATE, "evictions")[0]["turn"]
            block, alert = api.read(PRIVATE, "turns/1")["blocks"][0]["id"], alert_on(api, PRIVATE)["id"]
            self.documented = api.get("openapi.json").json()["paths"]
        members.invite(self.project, Role.VIEWER, self.owner.user)
        payload = {"findings": [{"title": PRIVATE, "severity": "info", "turn": 1, "url": "/"}]}
        sent = Notification.objects.create(alert_id=alert, created=self.project.created, payload=payload)
        delivery = Delivery.objects.create(notification=sent, state=State.FAILED).pk
        session = self.project.sessions.get().public_id
        self.values = {
            "project_id": self.project.pk,
            "membership_id": self.project.memberships.get().pk,
            "invitation_id": self.project.invitations.get().pk,
            "key_id": self.project.keys.get().pk,
            "token": "unknown",
            "rule": self.project.sessions.get().facts.filter(kind="rule")[0].uid,
            **dict.fromkeys(("public_id", "name"), session),
            **dict.fromkeys(("number", "turn", "n"), eviction),
            **dict.fromkeys(("block_id", "block"), block),
            **dict.fromkeys(("uid", "finding"), finding),
            **dict.fromkeys(("alert_id", "alert"), alert),
            **dict.fromkeys(("delivery_id", "delivery"), delivery),
        }
        self.query = {"q": "tidy", "a": session, "b": session}
        # Valid for most forms and endpoints, so that it is access that refuses them.
        self.body = {"name": unique(), "verdict": "dismissed", "dismissed": True, "role": 3, "scope": "admin"}

    def paths(self):
        ahead_of_django = [*routes.HTTP, "/p/{project_id}/upload", "/healthz"]
        found = {*django_paths(get_resolver().url_patterns), *self.documented, *ahead_of_django}
        return sorted(found, key=lambda path: (path == LAST, path))

    def sockets(self):
        return [*routes.WEBSOCKETS, *(path for path in django_paths(routing.page_sockets.routes) if path != "/")]

    def ask(self, client, method, path, **values):
        headers = {"X-CSRFToken": client.cookies["lapse_csrf"]}
        body = {} if method in SAFE else {"json" if is_for_keys(path) else "data": self.body}
        return client.request(method, path.format_map(self.values | values), params=self.query, headers=headers, **body)

    def admits(self, client, path):
        headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items())}
        headers |= {name: value for name, value in client.headers.items() if name == "authorization"}
        url = f"ws://{urlsplit(self.server.url).netloc}{path.format_map(self.values)}"
        try:
            with connect(url, origin=self.server.url, additional_headers=headers):
                return True
        except InvalidStatus:
            return False

    def rows(self):
        """All that a request could change, but for the traces that any use of a key leaves."""
        found = {"project": list(type(self.project).objects.filter(pk=self.project.pk).values())}
        for model in apps.get_models():
            names = [field.attname for field in model._meta.fields if field.name != "last_used"]
            link = next((link for name, link in OWNERS.items() if name in names), None)
            if link and model.__name__ != "Rejection":
                found[model] = list(model.objects.filter(**{link: self.project}).order_by("pk").values(*names))
        return found


OWNERS = {
    "project_id": "project",
    "alert_id": "alert__project",
    "session_id": "session__project",
    "notification_id": "notification__alert__project",
}


@pytest.fixture(scope="module")
def scene(server):
    return Scene(server)


def with_key(server, project, scope):
    client = Visitor(server)
    client.headers["Authorization"] = f"Bearer {keys.create_key(project, scope)}"
    return client


def is_for_keys(path):
    return path.startswith(("/api/", "/v1/", "/metrics"))


def is_refusal(reply):
    to_sign_in = reply.status_code == 302 and reply.headers["Location"].startswith("/sign-in")
    return reply.status_code in REFUSED or to_sign_in


def viewer_may(method, path):
    return method in ("GET", "HEAD") and path.startswith("/p/") and not NOT_FOR_VIEWERS.fullmatch(path)


def read_key_may(method, path):
    return method in SAFE and is_for_keys(path) and not FOR_ADMIN_KEYS.fullmatch(path)


# How each visitor is made, what they may ask for, and the sockets that they may open.
VISITORS = {
    "a stranger": (lambda server, _: Visitor(server), lambda *_: False, []),
    "an owner of another project": (
        lambda server, _: member(server, project_named(unique()), Role.OWNER),
        lambda _, path: path in PERSONAL,
        [],
    ),
    "an admin key of another project": (
        lambda server, _: with_key(server, project_named(unique()), Scope.ADMIN),
        lambda _, path: is_for_keys(path) and "{" not in path,
        ["/ws/v1/ingest"],
    ),
    "a viewer": (
        lambda server, project: member(server, project, Role.VIEWER),
        lambda method, path: path in PERSONAL or viewer_may(method, path),
        ["/ws/p/{project_id}"],
    ),
    "a read key": (lambda server, project: with_key(server, project, Scope.READ), read_key_may, []),
    "an ingest key": (
        lambda server, project: with_key(server, project, Scope.INGEST),
        lambda method, path: method == "POST" and path in routes.HTTP,
        ["/ws/v1/ingest"],
    ),
}


@pytest.mark.parametrize("who", VISITORS)
def test_each_visitor_reaches_only_what_is_theirs(server, scene, who):
    make, may, sockets = VISITORS[who]
    with closing(make(server, scene.project)) as client:
        before, wrong = scene.rows(), []
        assert [path for path in scene.sockets() if scene.admits(client, path)] == sockets
        for path in scene.paths():
            for method in METHODS:
                reply = scene.ask(client, method, path)
                overstepped = not (is_refusal(reply) or may(method, path) or path in PUBLIC)
                leaked = PRIVATE in reply.text and who not in ("a viewer", "a read key")
                if overstepped or leaked or reply.status_code >= 500:
                    wrong.append((method, path, reply.status_code))
    assert not wrong
    assert scene.rows() == before


def test_an_own_projects_address_opens_nothing_of_another(server, scene):
    own = project_named(unique())
    paths = [path for path in scene.paths() if re.match(r"/p/\{project_id\}/.*\{", path)]
    with closing(member(server, own, Role.OWNER)) as client:
        before = scene.rows()
        replies = {(how, path): scene.ask(client, how, path, project_id=own.pk) for path in paths for how in METHODS}
        compared = scene.ask(client, "GET", "/p/{project_id}/compare", project_id=own.pk)
    assert [asked for asked, reply in replies.items() if reply.status_code not in (404, 405)] == []
    assert PRIVATE not in compared.text
    assert scene.rows() == before


def test_the_walk_names_things_that_exist(server, scene):
    """Otherwise a 404 for a wrong id would pass for a refusal."""
    with closing(with_key(server, scene.project, Scope.ADMIN)) as key:
        paths = [path for path in scene.paths() if "{" in path and path not in PUBLIC]
        replies = {path: scene.ask(key if is_for_keys(path) else scene.owner, "GET", path) for path in paths}
    assert [
        (path, reply.status_code) for path, reply in replies.items() if reply.status_code not in (200, 302, 405)
    ] == []
    assert len(paths) > 30


def test_a_page_socket_and_a_form_are_refused_from_another_origin(server, scene):
    cookie = {"Cookie": f"lapse_session={scene.owner.cookies['lapse_session']}"}
    url = f"ws://{urlsplit(server.url).netloc}/ws/p/{scene.project.pk}"
    with pytest.raises(InvalidStatus):
        connect(url, origin="http://127.0.0.1:1", additional_headers=cookie)
    for path in (path for path in scene.paths() if path.startswith("/p/")):
        assert httpx.post(server.url + path.format_map(scene.values), headers=cookie).status_code == 403, path
