"""Stand-ins for cameras that speak the real protocols."""

import threading
import time
from contextlib import contextmanager, suppress
from http.client import parse_headers
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from socketserver import StreamRequestHandler, ThreadingTCPServer

import av


class RtspCamera:
    """Publishes a video file to an RTSP server in a loop, at its own speed."""

    def __init__(self, path, url):
        self.path, self.url = path, url
        self.stopping, self.publishing = threading.Event(), threading.Event()
        self.thread = threading.Thread(target=self.publish)

    def __enter__(self):
        self.thread.start()
        assert self.publishing.wait(30)
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.thread.join()

    def publish(self):
        options = {"rtsp_transport": "tcp"}
        with (
            suppress(av.FFmpegError),
            av.open(str(self.path)) as source,
            av.open(self.url, "w", "rtsp", container_options=options) as server,
        ):
            stream = source.streams.video[0]
            copy = server.add_stream_from_template(stream)
            self.began_at = time.time()  # when the file's first frame was sent
            for lap in count():
                source.seek(0)
                for packet in source.demux(stream):
                    if packet.dts is None:
                        continue
                    packet.pts += lap * stream.duration
                    packet.dts += lap * stream.duration
                    if self.stopping.wait(
                        self.began_at + float(packet.dts * stream.time_base) - time.time()
                    ):
                        return
                    packet.stream = copy
                    server.mux(packet)
                    self.publishing.set()


@contextmanager
def http_server(respond, host="127.0.0.1"):
    """Calls `respond` with each request's handler. Gives the server's URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(ConnectionError):
                respond(self)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


def send_mjpeg(handler, jpegs, rate=20):
    handler.send_response(200)
    handler.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
    handler.end_headers()
    for jpeg in jpegs:
        header = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
        handler.wfile.write(header.encode() + jpeg + b"\r\n")
        time.sleep(1 / rate)


def send_bytes(handler, body, content_type):
    handler.send_response(200)
    handler.send_header("Content-Type", content_type)
    handler.send_header("Content-Length", str(len(body)))
    handler.end_headers()
    handler.wfile.write(body)


def send_status(handler, status, **headers):
    handler.send_response(status)
    for name, value in {"Content_Length": "0", **headers}.items():
        handler.send_header(name.replace("_", "-"), value)
    handler.end_headers()


@contextmanager
def rtsp_server(respond, host="127.0.0.1"):
    """`respond` gives a request's status and headers, or None for silence. Gives URL and requests."""
    requests = []

    class Handler(StreamRequestHandler):
        def handle(self):
            with suppress(ConnectionError):
                while self.rfile.readline():
                    requests.append(headers := parse_headers(self.rfile))
                    if reply := respond(headers):
                        self.wfile.write(
                            f"RTSP/1.0 {reply}\r\nCSeq: {headers['cseq']}\r\n\r\n".encode()
                        )

    with ThreadingTCPServer((host, 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"rtsp://{host}:{server.server_address[1]}", requests
        finally:
            server.shutdown()
