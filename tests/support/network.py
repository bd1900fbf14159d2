"""What lies between a browser and the service. It is on the server's side, so it is the same for every browser."""

import threading

from werkzeug.wrappers import Request, Response

LONGEST_DELAY = 60  # seconds, so that a failed test ends


class Network:
    def __init__(self, world):
        self.posts = []  # the status of each form's answer
        self._world, self._app = world, world.app.wsgi_app
        self._open, self._losses, self._is_down = threading.Event(), 0, False
        self._open.set()
        world.app.wsgi_app = self._carry

    def slow_down(self):
        """Requests reach the service, and their answers wait for `mend`."""
        self._open.clear()

    def lose_an_answer(self):
        """That of the next form, which the service does get."""
        self._losses += 1

    def go_down(self):
        self._is_down = True
        self._world.service.store.wakeups.release_all()

    def mend(self):
        self._is_down = False
        self._open.set()

    def _carry(self, environ, start_response):
        if "werkzeug.socket" not in environ:  # a player of the test's own
            return self._app(environ, start_response)
        answer = Response(status=502) if self._is_down else Response.from_app(self._app, environ, buffered=True)
        if Request(environ).method == "POST":
            self.posts.append(answer.status_code)
            if self._losses:
                self._losses, answer = self._losses - 1, Response(status=504)
        self._open.wait(LONGEST_DELAY)
        return (Response(status=502) if self._is_down else answer)(environ, start_response)
