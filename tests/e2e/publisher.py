"""A data set's publisher on loopback, and the files that it serves."""

import http.server
import io
import threading
import time
import zipfile
from collections import namedtuple
from urllib.parse import unquote

# Answers other than a whole file at once.
Dropped = namedtuple("Dropped", "content")
Slow = namedtuple("Slow", "content seconds")
Moved = namedtuple("Moved", "name")
Together = namedtuple("Together", "content barrier")
ENDLESS = object()


def compress(text):
    """The .Z format, with every byte as a literal 9-bit code."""
    assert len(text) < 255
    codes = sum(byte << 9 * i for i, byte in enumerate(text))
    return b"\x1f\x9d\x90" + codes.to_bytes((9 * len(text) + 7) // 8, "little")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


class Handler(http.server.BaseHTTPRequestHandler):
    def begin(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()

    def do_HEAD(self):
        self.begin(200)

    def do_GET(self):
        name = unquote(self.path.lstrip("/"))
        self.server.requests.append(name)
        answer = self.server.files.get(name)
        if answer is None:
            self.send_error(404)
        elif answer is ENDLESS:
            self.begin(200)
            while True:
                self.wfile.write(b"1,2,2\n" * 100000)
        elif isinstance(answer, Moved):
            self.begin(302, Location="/" + answer.name)
        elif isinstance(answer, Dropped):
            self.begin(200, Content_Length=len(answer.content) + 100)
            self.wfile.write(answer.content)
        elif isinstance(answer, Slow):
            self.begin(200, Content_Length=len(answer.content))
            for byte in answer.content:
                time.sleep(answer.seconds / len(answer.content))
                self.wfile.write(bytes([byte]))
        else:
            if isinstance(answer, Together):
                answer.barrier.wait(timeout=30)
                answer = answer.content
            self.begin(200, Content_Length=len(answer))
            self.wfile.write(answer)

    def log_message(self, *arguments):
        pass


class Publisher(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = dict(files)
        self.requests = []
        self.connections = 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def verify_request(self, *arguments):
        self.connections += 1
        return True

    def handle_error(self, *arguments):
        """psdlab hangs up on answers that it does not want."""

    def __exit__(self, *arguments):
        self.shutdown()
        self.server_close()
