from django.contrib import admin
from django.urls import path

from .models import Line, Order, Town


class LineInline(admin.TabularInline):
    model = Line
    extra = 0


admin.site.register(Town, search_fields=["name"], ordering=["name"])
admin.site.register(Order, autocomplete_fields=["town"], inlines=[LineInline])
urlpatterns = [path("admin/", admin.site.urls)]
