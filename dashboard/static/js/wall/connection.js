// The socket: reconnects by itself, takes silence for a lost connection, and keeps the session alive.

const SILENCE_MS = 7000;
const RETRY_MS = 1000;
const KEEP_ALIVE_EVERY_MS = 30 * 60_000;

export function connect(page) {
  const socket = new WebSocket(`/ws/live/${document.documentElement.lang}/`);
  socket.binaryType = "arraybuffer";
  let watchdog = setTimeout(giveUp, SILENCE_MS);
  let isFirst = true;

  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  async function giveUp() {
    clearTimeout(watchdog);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    page.onLost(false);
    // A refused socket does not say why, but a request is redirected to the login form.
    if (await keepAlive() === "opaqueredirect") page.onLost(true);
    setTimeout(() => connect(page), RETRY_MS);
  }

  socket.onopen = () => page.watched((watch) => send({ watch }));
  socket.onclose = giveUp;
  socket.onmessage = async ({ data }) => {
    if (typeof data === "string") {
      const message = JSON.parse(data);
      if (message.current) {
        clearTimeout(watchdog);
        watchdog = setTimeout(giveUp, SILENCE_MS);
      }
      page.onMessage(message, isFirst);
      isFirst = false;
      return;
    }
    const header = new DataView(data);
    const cameraId = header.getUint32(0);
    try {
      await page.onPicture(cameraId, header.getUint32(4), new Blob([data.slice(8)], { type: "image/jpeg" }));
    } finally {
      send({ drawn: cameraId });
    }
  };
}

async function keepAlive() {
  const request = { redirect: "manual", signal: AbortSignal.timeout(SILENCE_MS) };
  return (await fetch("/keep-alive/", request).catch(() => null))?.type;
}

setInterval(keepAlive, KEEP_ALIVE_EVERY_MS);
