import re

from django.contrib.auth.models import User

from dashboard.accounts import links, throttle
from dashboard.accounts.models import Role
from tests.support.people import Visitor, member
from tests.support.windows import unique

PASSWORD = "correct-horse-battery"


def is_signed_in(visitor):
    return visitor.get("/account").status_code == 200


def invitation(owner, project, role):
    return re.search(r"/join/[\w-]+", owner.submit(f"/p/{project.pk}/settings", role=role.value).text)[0]


def test_a_link_works_once(server):
    link, first, second = server.sign_in_link(), Visitor(server), Visitor(server)
    assert first.get(link).status_code == 302
    assert second.get(link).status_code == 403
    assert (is_signed_in(first), is_signed_in(second)) == (True, False)


def test_a_link_leads_to_no_other_site(server):
    link = links.create_link(links.operator(), server.url)
    assert Visitor(server).get(link, params={"next": "//example.com"}).headers["Location"] == "/"


def test_guessing_is_throttled_even_for_the_right_password(server):
    name, visitor = unique("user"), Visitor(server)
    User.objects.create_user(name, password=PASSWORD)
    for _ in range(throttle.TRIES_PER_NAME - 1):
        throttle.may_try(name, "192.0.2.1")
    assert visitor.submit("/sign-in", username=name, password="wrong").status_code == 200
    assert visitor.submit("/sign-in", username=name, password=PASSWORD).status_code == 429
    throttle.forgive(name)
    assert visitor.submit("/sign-in", username=name, password=PASSWORD).status_code == 302
    assert is_signed_in(visitor)


def test_an_invitation_makes_one_account_with_its_role(server, project):
    path = invitation(member(server, project, Role.OWNER), project, Role.VIEWER)
    name, newcomer = unique("user"), Visitor(server)
    assert newcomer.submit(path, username=name, password1="short", password2="short").status_code == 200
    assert newcomer.submit(path, username=name, password1=PASSWORD, password2=PASSWORD).status_code == 302
    assert project.memberships.get(user__username=name).role == Role.VIEWER
    assert is_signed_in(newcomer)
    assert member(server).submit(path).status_code == 404


def test_the_last_owner_stays_and_a_former_owners_invitations_end(server, project):
    owner = member(server, project, Role.OWNER)
    path, own = invitation(owner, project, Role.OWNER), project.memberships.get()
    owner.submit(f"/p/{project.pk}/settings/members/{own.pk}", remove="1")
    assert project.memberships.count() == 1
    member(server, project, Role.OWNER).submit(f"/p/{project.pk}/settings/members/{own.pk}", remove="1")
    assert owner.submit(path).status_code == 404
    assert owner.get(f"/p/{project.pk}/settings").status_code == 404
