"""Serves Django's admin for the shop: serve.py PORT USER PASSWORD."""

import sys

import django
from django.conf import settings
from django.core.management import call_command

port, user, password = sys.argv[1:]
contrib = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
settings.configure(
    DEBUG=True,
    SECRET_KEY="for loopback only",
    ROOT_URLCONF="shop.urls",
    STATIC_URL="/static/",
    INSTALLED_APPS=[f"django.contrib.{name}" for name in contrib] + ["shop"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db"}},
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ]},
    }],
)
django.setup()
call_command("migrate", run_syncdb=True)

from django.contrib.auth.models import User
from shop.models import Town

User.objects.create_superuser(user, password=password)
Town.objects.bulk_create(Town(name=name) for name in ["Bergen", "Berlin", "Bern", "Lisbon", "Paris"])
call_command("runserver", f"127.0.0.1:{port}", use_reloader=False)
