# SPDX-License-Identifier: GPL-2.0-only
import io
from datetime import datetime, timedelta
from decimal import Decimal

import django
import pymysql
from django.conf import settings
from django.core.management import call_command
from django.db import connection, models
from django.db.models import Count, F, Sum, functions
from django.db.models.fields.json import KeyTextTransform
from steps import PHASE, PORT, step

pymysql.install_as_MySQLdb()
LOGIN = {"HOST": "127.0.0.1", "PORT": PORT, "NAME": "app", "USER": "app", "PASSWORD": "app"}
DATABASE = {"ENGINE": "django.db.backends.mysql", "OPTIONS": {"charset": "utf8mb4"}, **LOGIN}
settings.configure(
    DATABASES={"default": DATABASE},
    INSTALLED_APPS=["django.contrib.contenttypes", "django.contrib.auth"],
    USE_TZ=False,
)
django.setup()
MOMENT = datetime(2020, 2, 29, 23, 59, 59, 654321)
CAFE = {"name": "café", "url": "a/b", "n": 10, "ok": True, "tags": ["x", "é"], "nil": None}


class Item(models.Model):
    code = models.CharField(max_length=20, unique=True, db_collation="utf8_general_ci")
    doc = models.JSONField(null=True)
    at = models.DateTimeField(default=MOMENT)
    lasts = models.DurationField(default=timedelta(days=1, microseconds=5))
    price = models.DecimalField(max_digits=8, decimal_places=2, default=Decimal("1.50"))
    stock = models.PositiveIntegerField(default=3)

    class Meta:
        app_label = "shop"


items = Item.objects.order_by("id")


def create():
    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Item)
        editor.execute("ALTER TABLE shop_item ADD n INT AS (doc->'$.n'), ADD KEY (n)")
        editor.execute("ALTER TABLE shop_item ADD state CHAR(5) NOT NULL DEFAULT 'new'")
    items.create(code="cafe", doc=CAFE)
    items.create(code="tea", doc={"name": "Tea", "n": 9, "ok": False, "p": 1.5})
    items.create(code="none")


def codes(**conditions):
    return list(items.filter(**conditions).values_list("code", flat=True))


def each(expression):
    return list(items.values_list(expression, flat=True))


def output_of(*command):
    output = io.StringIO()
    call_command(*command, stdout=output)
    return output.getvalue()


def pending_migrations():
    plan = output_of("migrate", "--plan")
    return [] if "No planned migration operations" in plan else plan


def described():
    with connection.cursor() as cursor:
        return connection.introspection.get_table_description(cursor, "shop_item")


def rename_a_column():
    new = models.JSONField(null=True)
    new.set_attributes_from_name("body")
    with connection.schema_editor() as editor:
        editor.add_field(Item, new)
        newer = models.JSONField(null=True)
        newer.set_attributes_from_name("content")
        editor.alter_field(Item, new, newer)
    return described()[-1]


def use():
    step("migrations", pending_migrations)
    step("server", lambda: (connection.mysql_is_mariadb, connection.mysql_version[:2]))
    step("inspectdb", lambda: output_of("inspectdb", "shop_item"))
    step("columns", described)
    step("read", lambda: list(items.values()))
    step("get_or_create", lambda: items.get_or_create(doc=CAFE, defaults={"code": "again"})[1])
    step("insert", lambda: items.create(code="new", doc={"n": 100, "name": "café", "a": 1}).id)
    step("read the new row", lambda: items.values().get(code="new"))
    step("key equals", lambda: codes(doc__name="café"))
    step("key with a slash", lambda: codes(doc__url="a/b"))
    step("key is true", lambda: codes(doc__ok=True))
    step("key is null", lambda: codes(doc__nil=None))
    step("key is greater", lambda: codes(doc__n__gt=9))
    step("key in", lambda: codes(doc__name__in=["café", "Tea"]))
    step("key icontains", lambda: codes(doc__name__icontains="TE"))
    step("contains", lambda: codes(doc__contains={"name": "café"}))
    step("contained_by", lambda: codes(doc__contained_by={**CAFE, "more": 1}))
    step("has_any_keys", lambda: codes(doc__has_any_keys=["p", "nil"]))
    step("order by key", lambda: list(items.order_by("doc__n").values_list("doc__n")))
    step("key as text", lambda: each(KeyTextTransform("name", "doc")))
    by_name = items.values("doc__name").annotate(count=Count("id")).order_by("doc__name")
    step("group by key", lambda: list(by_name))
    step("JSONObject", lambda: each(functions.JSONObject(at="at", price="price", doc="doc")))
    step("regex", lambda: (codes(code__regex="^[ct]"), codes(code__iregex="^T")))
    step("date arithmetic", lambda: each(F("at") + F("lasts")))
    step("date difference", lambda: each(F("at") - datetime(2020, 1, 1)))
    step("truncation", lambda: [each(functions.Trunc("at", to)) for to in ("week", "second")])
    step("sum", lambda: items.aggregate(Sum("price"), Sum("lasts")))
    step(
        "update", lambda: items.filter(doc__n=9).update(doc={"z": 1, "n": 8}, stock=F("stock") + 1)
    )
    step("schema change", rename_a_column)


{"create": create, "use": use}[PHASE]()
