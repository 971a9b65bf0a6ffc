"""Finds credentials in text. Everything here works on UTF-8 bytes, which is what the RE2 engine reads."""
