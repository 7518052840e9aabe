"""The baseline for the bridge: a python-socketio handler that only acknowledges."""

import sys

import socketio
from aiohttp import web

server = socketio.AsyncServer(async_mode="aiohttp", max_http_buffer_size=2**25)
server.on("derive", lambda _sid, _actor: "ok")
app = web.Application()
server.attach(app)
web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]))
