"""A shop, to give the admin something to edit."""
