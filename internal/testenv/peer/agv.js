// vda-5050-lib's virtual AGV, with faults. Usage: agv.js BROKER SERIAL
"use strict";
const readline = require("node:readline");
const { AgvController, VirtualAgvAdapter } = require("vda-5050-lib");

let fault = "none";

class FaultyAgv extends AgvController {
  _processOrder(order) {
    console.log("ORDER", JSON.stringify(order));
    super._processOrder(order);
  }

  _processInstantActions(message) {
    for (const { actionType } of message.instantActions ?? []) {
      if (actionType !== "stateRequest") console.log("ORDER", actionType);
    }
    super._processInstantActions(message);
  }

  // The state is the protocol's only reply. Visualization goes on.
  _publishCurrentState() {
    return fault === "mute" ? Promise.resolve() : super._publishCurrentState();
  }
}

class Adapter extends VirtualAgvAdapter {
  isRouteTraversable(context) {
    return fault === "reject" ? [{ referenceKey: "why", referenceValue: "blocked" }] : super.isRouteTraversable(context);
  }
}

const agv = new FaultyAgv(
  { manufacturer: "test", serialNumber: process.argv[3] },
  { interfaceName: "uagv", vdaVersion: "2.0.0", transport: { brokerUrl: process.argv[2] } },
  { agvAdapterType: Adapter },
  { initialPosition: { mapId: "yard", x: 0, y: 0, theta: 0, lastNodeId: "0" }, vehicleSpeed: 2, timeLapse: 15, batteryMaxReach: 1e6 },
);

agv.start().then(() => {
  console.log("READY");
  readline.createInterface({ input: process.stdin }).on("line", (line) => {
    fault = line;
    if (fault === "manual") agv._agvAdapter.stopTraverse({ stopped: () => agv.updatePartialState({ nodeStates: [], edgeStates: [] }) });
    agv.updateOperatingMode(fault === "manual" ? "MANUAL" : "AUTOMATIC");
    agv.updateSafetyStatus({ eStop: fault === "failsafe" ? "MANUAL" : "NONE", fieldViolation: false }, true);
    console.log("TAKEN");
  });
});
