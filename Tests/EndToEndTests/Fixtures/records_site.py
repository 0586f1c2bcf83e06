"""A records application on the loopback interface. It prints its port. Its pages are red, but for the lunch menu."""

import base64
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RECORD = """<title>Patient - OpenEMR</title><body style="background: #f00">
<canvas id="scan" width="200" height="120" hidden></canvas><video id="film" muted autoplay width="20"></video>
<script>
const pen = scan.getContext("2d");
pen.fillStyle = "#f00";
setInterval(() => pen.fillRect(0, 0, 200, 120), 300);
film.srcObject = scan.captureStream();
const actions = {
    p: () => open("/lab", "lab", "width=200,height=150"),
    v: () => film.requestPictureInPicture(),
    n: () => new Notification("Lab results", { requireInteraction: true }),
    c: () => navigator.clipboard.writeText("patient 4711"),
};
onkeydown = event => actions[event.key]?.();
</script>"""
PAGES = {
    "/": RECORD,
    "/lab": '<title>Lab results</title><body style="background: #f00">',
    "/lunch": '<title>Lunch</title><body style="background: #0f0">',
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        is_known = self.headers["Authorization"] == "Basic " + base64.b64encode(b"a:b").decode()
        self.send_response(401 if self.path == "/check" and not is_known else 200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGES.get(self.path, "").encode())


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
