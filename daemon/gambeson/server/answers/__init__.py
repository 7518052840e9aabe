"""Answers each request of the module. Nothing here knows about sockets."""
