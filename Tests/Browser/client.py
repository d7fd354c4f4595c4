"""Talks to the web app as its pages do, without a browser."""

import http.client
import json
from urllib.parse import urlsplit


class Client:
    def __init__(self, address):
        parts = urlsplit(address)
        self.port, (self.secret, _, self.ticket) = parts.port, parts.fragment.partition(".")
        self.headers, self.key = {"X-Launch": self.secret}, ""

    def connect(self):
        return http.client.HTTPConnection("localhost", self.port, timeout=60, blocksize=1 << 20)

    def request(self, path, body=None, headers=()):
        """The response, with its body as `data`. A header of None is left out."""
        connection = self.connect()
        sent = {name: value for name, value in {**self.headers, **dict(headers)}.items() if value is not None}
        try:
            connection.request("GET" if body is None else "POST", path, body, sent)
            response = connection.getresponse()
            response.data = response.read()
            return response
        finally:
            connection.close()

    def post(self, name, *secrets, headers=(), **fields):
        return self.request(f"/api/{name}", "\n".join([json.dumps(fields), *secrets]).encode(), headers)

    def call(self, name, *secrets, **fields):
        response = self.post(name, *secrets, **fields)
        assert response.status == 200, response.data
        return json.loads(response.data)

    def enter(self, pin=None):
        self.headers.pop("X-Visit", None)
        welcome = self.call("unlock", pin) if pin else self.call("redeem", ticket=self.ticket)
        self.headers["X-Visit"], self.key = welcome["token"], welcome["contentKey"]
        return self

    def ids(self):
        """Of the items in the top folder, by name."""
        return {card["name"]: card["id"] for card in self.call("list", folder="0", limit=100, listing="top")["items"]}

    @staticmethod
    def upload_head(name, size):
        entries = json.dumps({"entries": [{"names": [name], "size": size}]}).encode()
        return b"%08d" % len(entries) + entries
