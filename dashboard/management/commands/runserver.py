from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from dashboard.cli.serve import DEFAULT_HOST, DEFAULT_PORT, serve


class Command(BaseCommand):
    help = "Runs `lapse serve`: ingest and live pages need ASGI and a worker, which Django's own server lacks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("addrport", nargs="?", default=str(DEFAULT_PORT), help="A port, or address:port.")
        parser.add_argument("--noreload", action="store_true", help="The server never reloads.")

    def handle(self, *args: Any, addrport: str, **options: Any) -> None:
        host, _, port = addrport.rpartition(":")
        serve(host=host.strip("[]") or DEFAULT_HOST, port=int(port))
