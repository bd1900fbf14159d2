"""A proxy on loopback, before a test's own server, at which the test can step in."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests


@contextmanager
def relay(url, step_in):
    """Gives its address. `step_in(method, path)` runs before each request, and may return a status and a problem."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if refusal := step_in(self.command, self.path):
                status, content = refusal[0], json.dumps(refusal[1]).encode()
            else:
                status, content = 502, b""
                with suppress(requests.RequestException), requests.Session() as session:
                    session.trust_env = False
                    sent = session.request(self.command, url + self.path, data=body, headers=self.headers, timeout=40)
                    status, content = sent.status_code, sent.content
            with suppress(OSError):  # The caller may have been stopped.
                self.send_response(status)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST = do_PATCH = answer  # noqa: N815 (http.server's names)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
