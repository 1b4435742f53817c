# SPDX-License-Identifier: GPL-2.0-only
"""For Django's own tests."""

import os

import pymysql

pymysql.install_as_MySQLdb()

DATABASES = {
    alias: {
        "ENGINE": "django.db.backends.mysql",
        "HOST": "127.0.0.1",
        "PORT": int(os.environ["DATABASE_PORT"]),
        "NAME": "app",
        "USER": "app",
        "PASSWORD": "app",
        "OPTIONS": {"charset": "utf8mb4"},
        "TEST": {"NAME": f"app_{alias}", "CHARSET": "utf8"},
    }
    for alias in ("default", "other")
}
SECRET_KEY = "only for tests"
USE_TZ = False
