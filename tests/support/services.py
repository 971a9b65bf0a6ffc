"""PostgreSQL, Redis and Chromium for the tests that need them."""

import os
import shutil
import uuid
from urllib.parse import urlsplit

import psycopg
import pytest

# A server on which the tests may create databases, and a Redis that they may fill.
POSTGRES_URL = os.environ.get("LAPSE_TEST_POSTGRES_URL", "")
REDIS_URL = os.environ.get("LAPSE_TEST_REDIS_URL", "")
# Whether the suite's own server runs on PostgreSQL.
ON_POSTGRES = os.environ.get("LAPSE_TEST_DATABASE") == "postgres"


def need(found, what):
    """A missing service skips the test, except where the run has promised to provide them all."""
    if found:
        return found
    if os.environ.get("LAPSE_TEST_REQUIRE_SERVICES"):
        pytest.fail(f"{what} is required in this run")
    pytest.skip(f"{what} is not available")


def chromium():
    return need(
        shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome"), "Chromium"
    )


def fresh_database(server_url=POSTGRES_URL):
    name = f"lapse_test_{uuid.uuid4().hex[:12]}"
    with psycopg.connect(need(server_url, "PostgreSQL"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return urlsplit(server_url)._replace(path=f"/{name}").geturl()


def database_settings():
    """The variables that put a new server on the database that this run tests."""
    return {"LAPSE_DATABASE_URL": fresh_database()} if ON_POSTGRES else {}
