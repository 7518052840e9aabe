"""The answer to each request of the module. Nothing here knows about sockets."""
