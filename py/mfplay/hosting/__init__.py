"""The built site outside its checkout: served, copied, or shown in a notebook."""
