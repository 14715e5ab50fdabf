"""The real settings, kept away from the developer's own data, database and queue."""

import atexit
import os
import shutil
import tempfile

os.environ["RAILWRIGHT_DATA"] = tempfile.mkdtemp(prefix="railwright-tests-")
atexit.register(shutil.rmtree, os.environ["RAILWRIGHT_DATA"])
for name in (
    "DATABASE_URL",
    "REDIS_URL",
    "SECRET_KEY",
    "RAILWRIGHT_DEBUG",
    "RAILWRIGHT_URL",
    "RAILWRIGHT_SIGN_UP",
    "EMAIL_URL",
):
    os.environ.pop(name, None)

from studio.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Looks files up when asked, in place of listing them all for every test's client.
WHITENOISE_AUTOREFRESH = True
