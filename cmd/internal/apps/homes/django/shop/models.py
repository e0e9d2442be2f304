from django.db import models


class Town(models.Model):
    name = models.CharField(max_length=40)

    def __str__(self):
        return self.name


class Order(models.Model):
    title = models.CharField(max_length=40)
    town = models.ForeignKey(Town, on_delete=models.CASCADE)

    def __str__(self):
        return self.title


class Line(models.Model):
    order = models.ForeignKey(Order, on_delete=models.CASCADE)
    tea = models.CharField(max_length=40)
    grams = models.IntegerField()
