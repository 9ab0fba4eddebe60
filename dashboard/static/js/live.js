import { showIncident, showIncidents } from "./cards.js";
import { connect } from "./connection.js";
import { byId } from "./dom.js";
import { drawPicture, showCameras, showDevices, showDisconnected } from "./tiles.js";

connect({
  onMessage(message) {
    if (message.type === "incident") return showIncident(message.card);
    // A state holds only the parts that have changed.
    byId("disconnected").hidden = true;
    showCameras(message.cameras);
    if (message.devices) showDevices(message.devices);
    showIncidents(message.incidents);
  },
  onPicture: drawPicture,
  onLost() {
    byId("disconnected").hidden = false;
    showDisconnected();
  },
});
