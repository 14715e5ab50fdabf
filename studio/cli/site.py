"""Commands that need the database: `serve`, `token` and `manage`.

Django is imported inside the functions, so that the other commands start without it.
"""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from filelock import FileLock

from studio import data_folder

_SETTINGS = "studio.settings"
_HIGHEST_PORT = 65_535


def add_commands(commands: Any) -> None:
    serve = commands.add_parser("serve", help="run the studio and its workers on this machine")
    serve.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000")
    serve.set_defaults(run=_with_database(_serve))

    token = commands.add_parser("token", help="print a user's API token, creating both if need be")
    token.add_argument("user", metavar="USER")
    token.set_defaults(run=_with_database(_token))

    for command in (serve, token):
        meaning = f"default: ${data_folder.VARIABLE}, or ./{data_folder.DEFAULT}"
        command.add_argument("--data", metavar="DIR", help=f"the data folder ({meaning})")
    commands.add_parser("manage", help="run one of Django's management commands")


def manage(words: Sequence[str]) -> int:
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = _SETTINGS
    execute_from_command_line(["railwright manage", *words])
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > _HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"must be a number from 0 to {_HIGHEST_PORT}")
    return int(text)


def _with_database(
    command: Callable[[argparse.Namespace], int],
) -> Callable[[argparse.Namespace], int]:
    def run(options: argparse.Namespace) -> int:
        import django
        from django.core.exceptions import ImproperlyConfigured
        from django.core.management import call_command
        from django.db import OperationalError

        # Through the environment, so that the workers inherit both.
        os.environ["DJANGO_SETTINGS_MODULE"] = _SETTINGS
        if options.data:
            os.environ[data_folder.VARIABLE] = options.data
        try:
            django.setup()
            with FileLock(data_folder.data_folder() / "migrate.lock"):
                call_command("migrate", verbosity=0)
        except (ImproperlyConfigured, OperationalError) as error:
            print(f"The database cannot be opened. Check DATABASE_URL.\n{error}", file=sys.stderr)
            return 2
        return command(options)

    return run


def _serve(options: argparse.Namespace) -> int:
    from studio.cli.server import serve

    return serve(options.port)


def _token(options: argparse.Namespace) -> int:
    from django.core.exceptions import ValidationError

    from studio.accounts.tokens import api_token

    try:
        print(api_token(options.user))
    except ValidationError as error:
        print(f"USER: {' '.join(error.messages)}", file=sys.stderr)
        return 2
    return 0
