"""The least that a drone must do to be commanded by voiced. Replace fly() and the telemetry with your own.

Usage: python3 vehicle.py ID LAT LON [HOST [PORT]]    (needs paho-mqtt 2)
"""

import json
import math
import queue
import sys
import time
from collections import deque
from datetime import UTC, datetime
from typing import Any

import paho.mqtt.client as mqtt
from paho.mqtt.enums import CallbackAPIVersion

TICK_S, SPEED_MPS, CLIMB_MPS, METRES_PER_DEGREE = 0.2, 10.0, 5.0, 111_000


class Drone:
    def __init__(self, name: str, lat: float, lon: float, client: mqtt.Client) -> None:
        self.topic, self.client, self.home = f"voiced/v1/vehicles/{name}/", client, {"lat": lat, "lon": lon}
        self.at = {"lat": lat, "lon": lon, "height_m": 0.0}
        self.target, self.speed = dict(self.at), SPEED_MPS
        self.task: str | None = None
        self.seen: deque[str] = deque(maxlen=100)

    def send(self, kind: str, **message: object) -> None:
        self.client.publish(self.topic + kind, json.dumps(message))  # QoS 0, never retained

    def obey(self, command: dict[str, Any]) -> None:
        expired = "expires_at" in command and datetime.fromisoformat(command["expires_at"]) < datetime.now(UTC)
        if expired or command["id"] in self.seen:
            return
        self.seen.append(command["id"])
        given = {key: command[key] for key in self.at if key in command}
        change = {"takeoff": given, "goto": given, "hold": {}, "land": {"height_m": 0}, "return": self.home | {"height_m": 0}}
        if command["action"] not in change:
            self.send("reply", id=command["id"], status="rejected", reason="不支持")
            return
        self.send("reply", id=command["id"], status="accepted")
        self.task, self.target, self.speed = command["id"], self.at | change[command["action"]], command.get("speed_mps", SPEED_MPS)

    def fly(self) -> None:
        """Climbs, travels and then descends, which is the path that voiced has checked."""
        north, east, up = (self.target[key] - self.at[key] for key in ("lat", "lon", "height_m"))
        distance = math.hypot(north, east * math.cos(math.radians(self.at["lat"]))) * METRES_PER_DEGREE
        if up > 0.01 or (up < -0.01 and distance < 0.01):
            self.at["height_m"] += math.copysign(min(abs(up), CLIMB_MPS * TICK_S), up)
        elif distance >= 0.01:
            share = min(1, self.speed * TICK_S / distance)
            self.at["lat"] += north * share
            self.at["lon"] += east * share
        elif self.task:
            self.send("reply", id=self.task, status="done")
            self.task = None
        state = "moving" if self.task else "hover" if self.at["height_m"] > 0.01 else "ground"
        self.send("telemetry", time=datetime.now(UTC).isoformat(), state=state, battery_pct=100, home=self.home, **self.at)


def main(name: str, lat: str, lon: str, host: str = "127.0.0.1", port: str = "1883") -> None:
    client = mqtt.Client(CallbackAPIVersion.VERSION2, clean_session=True)  # so that nothing is kept for it while it is away
    drone, inbox = Drone(name, float(lat), float(lon), client), queue.SimpleQueue[bytes]()

    def subscribe(*_: object) -> None:
        client.subscribe(drone.topic + "command")

    client.on_connect = subscribe
    client.on_message = lambda _client, _data, message: inbox.put(bytes(message.payload))
    client.connect(host, int(port))
    client.loop_start()
    while True:
        while not inbox.empty():
            drone.obey(json.loads(inbox.get()))
        drone.fly()
        time.sleep(TICK_S)


if __name__ == "__main__":
    if not 4 <= len(sys.argv) <= 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
