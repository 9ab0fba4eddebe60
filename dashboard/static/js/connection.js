// The socket: reconnects by itself, and takes silence for a lost connection.

const SILENCE_MS = 7000;
const RETRY_MS = 1000;

export function connect({ onMessage, onPicture, onLost }) {
  const socket = new WebSocket("/ws/live/");
  socket.binaryType = "arraybuffer";
  let watchdog = setTimeout(giveUp, SILENCE_MS);

  function giveUp() {
    clearTimeout(watchdog);
    socket.onmessage = socket.onclose = null;
    socket.close();
    onLost();
    leaveIfLoggedOut();
    setTimeout(() => connect({ onMessage, onPicture, onLost }), RETRY_MS);
  }

  socket.onclose = giveUp;
  socket.onmessage = async ({ data }) => {
    if (typeof data === "string") {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, SILENCE_MS);
      onMessage(JSON.parse(data));
      return;
    }
    const cameraId = new DataView(data).getUint32(0);
    try {
      await onPicture(cameraId, new Blob([data.slice(4)], { type: "image/jpeg" }));
    } finally {
      if (socket.readyState === WebSocket.OPEN) socket.send(cameraId);
    }
  };
}

// A refused socket does not say why, but a page request is redirected to the login form.
async function leaveIfLoggedOut() {
  const request = { method: "HEAD", signal: AbortSignal.timeout(SILENCE_MS) };
  const response = await fetch(location.href, request).catch(() => null);
  if (response?.redirected) location.assign(response.url);
}
