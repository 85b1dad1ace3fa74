"""A multirotor that speaks MAVLink through pymavlink, with the habits of ArduCopter or PX4.

Usage: copter.py ardupilot|px4 udp|udpout|tcp|serial|mqtt ADDRESS LAT LON SPEEDUP
It reads faults from its input, prints ORDER for each command, and VIOLATION for what must never be sent.
"""

import math
import os
import pty
import queue
import socket
import sys
import threading
import time
import tty

import paho.mqtt.client as mqtt
from pymavlink.dialects.v20 import common as mav

TICK, GROUND_AMSL = 0.05, 612.5
ACCEPTED, DENIED, UNSUPPORTED, FAILED = 0, 2, 3, 4
MODES = {
    "ardupilot": {"sticks": 5, "guided": 4, "takeoff": 4, "brake": 17, "rtl": 6, "land": 9},
    "px4": {"sticks": 3 << 16, "guided": 0x03040000, "takeoff": 0x02040000, "brake": 0x03040000, "rtl": 0x05040000, "land": 0x06040000},
}
events = queue.Queue()


def forever(work):
    def loop():
        while True:
            work()

    threading.Thread(target=loop, daemon=True).start()


def open_link(kind, address):
    """Returns a function that sends bytes, and a serial device's name. What arrives goes to events."""
    host, port = address.rsplit(":", 1)
    far = {"end": (host, int(port)) if kind == "udp" else None}
    if kind == "serial":
        master, slave = pty.openpty()
        tty.setraw(slave)
        forever(lambda: events.put(os.read(master, 4096)))
        return lambda data: os.write(master, data), os.ttyname(slave)
    if kind == "mqtt":
        client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2)
        client.on_message = lambda _client, _data, message: events.put(message.payload)
        client.connect(host, int(port))
        client.subscribe("copter/down")
        client.loop_start()
        # Like a UART bridge, it cuts the stream without regard to frames.
        return lambda data: [client.publish("copter/up", data[i : i + 23]) for i in range(0, len(data), 23)], ""
    if kind == "tcp":
        server = socket.create_server((host, int(port)))

        def serve():
            far["end"] = server.accept()[0]
            try:
                while data := far["end"].recv(4096):
                    events.put(data)
            except OSError:
                pass

        forever(serve)
        return lambda data: far["end"] and far["end"].sendall(data), ""
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.bind((host, 0 if kind == "udp" else int(port)))

    def receive():
        data, far["end"] = udp.recvfrom(4096)
        events.put(data)

    forever(receive)
    return lambda data: far["end"] and udp.sendto(data, far["end"]), ""


class Copter:
    def __init__(self, autopilot, lat, lon):
        self.px4, self.modes, self.home = autopilot == "px4", MODES[autopilot], (lat, lon)
        self.identity = (mav.MAV_TYPE_QUADROTOR, 12 if self.px4 else 3)
        self.metres = (110_870, 111_320 * math.cos(math.radians(lat)) * 1.0009)
        self.out = bytearray()
        self.link = mav.MAVLink(self, srcSystem=7, srcComponent=1)
        self.link.robust_parsing = True
        self.streams = {1, 24, 33, 245} if self.px4 else set()
        self.at, self.velocity, self.target = [0.0, 0.0, 0.0], [0.0, 0.0, 0.0], None
        self.mode, self.armed, self.speed, self.fault, self.cut = self.modes["sticks"], False, 10.0, "none", False

    def write(self, data):
        self.out += data

    def set_fault(self, fault):
        if fault in ("cut", "uncut"):
            self.cut = fault == "cut"
            return
        if fault == "none" and self.fault in ("manual", "failsafe", "rtl"):
            self.mode, self.target = self.modes["brake"], None
        self.fault = fault
        if fault == "manual":
            self.mode, self.target = self.modes["sticks"], None
        elif fault in ("failsafe", "rtl"):
            self.mode = self.modes["rtl"]
        elif fault == "plane":
            self.identity = (mav.MAV_TYPE_FIXED_WING, 3)
        elif fault == "generic":
            self.identity = (mav.MAV_TYPE_QUADROTOR, 0)

    def hear(self, m):
        if m.get_type() not in ("COMMAND_LONG", "COMMAND_INT"):
            if m.get_type() != "PING":
                print("VIOLATION unexpected", m)
            return
        if (m.target_system, m.target_component) != (7, 1):
            print("VIOLATION addressed to", m.target_system, m.target_component)
        if m.command == 511:
            self.streams.add(int(m.param1))
            result = ACCEPTED
        else:
            is_int = m.get_type() == "COMMAND_INT"
            print("ORDER", m.command, m.param1, m.param2, m.z if is_int else m.param7)
            result = None if self.fault == "deaf" + str(m.command) else self.obey(m, is_int)
        if self.fault != "mute" and result is not None:
            self.link.command_ack_send(m.command, result, 0, 0, m.get_srcSystem(), m.get_srcComponent())

    def obey(self, m, is_int):
        if m.command == 400:
            if (m.param1, m.param2, m.confirmation) != (1, 0, 0):
                print("VIOLATION a disarm, or a forced or repeated arming", m)
            if self.fault == "reject":
                self.link.statustext_send(mav.MAV_SEVERITY_CRITICAL, b"PreArm: Compass not calibrated")
                return FAILED
            self.armed = True
        elif m.command == 176:
            return self.set_mode((int(m.param2) << 16 | int(m.param3) << 24) if self.px4 else int(m.param2))
        elif m.command == 22:
            if self.at[2] > 0 or not self.px4 and (self.mode != self.modes["guided"] or not self.armed):
                return FAILED
            self.mode, self.target = self.modes["takeoff"], [*self.at[:2], m.param7 - GROUND_AMSL if self.px4 else m.param7]
        elif m.command == 192 and not is_int:
            if not self.px4 or not all(map(math.isnan, (m.param5, m.param6, m.param7))):
                return UNSUPPORTED
            self.mode, self.target = self.modes["guided"], None
        elif m.command == 192:
            if self.fault == "reject" or self.at[2] <= 0 or m.frame != 0 or self.mode != self.modes["guided"] and not int(m.param2) & 1:
                return DENIED
            north, east = ((value / 1e7 - home) * metres for value, home, metres in zip((m.x, m.y), self.home, self.metres))
            self.mode, self.target = self.modes["guided"], [north, east, m.z - GROUND_AMSL]
            if self.px4:
                self.speed = m.param1 if m.param1 > 0 else 10
        elif m.command == 178:
            self.speed = m.param2
        elif m.command not in (2000, 2500, 2501):
            print("VIOLATION unexpected", m)
        if self.target and not 0 < self.target[2] < 200:
            print("VIOLATION a height in the wrong datum", self.target[2])
        return ACCEPTED

    def set_mode(self, mode):
        if mode == self.modes["sticks"] or mode not in self.modes.values():
            print("VIOLATION the mode", mode)
            return DENIED
        if mode != self.mode:  # so PX4's hold mode does not end a reposition
            self.mode, self.target = mode, None
        return ACCEPTED

    def fly(self, seconds):
        """Goes in a straight line, which is a slope if the heights differ."""
        target = self.target
        if self.mode == self.modes["rtl"]:
            target = [0, 0, self.at[2] if math.hypot(*self.at[:2]) > 0.01 else 0]
        elif self.mode == self.modes["land"]:
            target = [*self.at[:2], 0]
        way = [to - at for to, at in zip(target, self.at)] if target and self.armed else [0, 0, 0]
        needs = max(math.hypot(*way[:2]) / self.speed, abs(way[2]) / 3, seconds)
        self.velocity = [part / needs for part in way]
        self.at = [at + part * seconds for at, part in zip(self.at, self.velocity)]
        if self.at[2] < 0.001 and self.mode in (self.modes["rtl"], self.modes["land"]):
            self.at[2], self.armed = 0, False
        if self.mode == self.modes["takeoff"] and self.armed and self.at[2] > 0 and not any(self.velocity):
            self.mode = self.modes["guided"]

    def report(self, tick):
        lat, lon = (round((home + at / metres) * 1e7) for home, at, metres in zip(self.home, self.at, self.metres))
        if tick % 20 == 0:
            status = mav.MAV_STATE_CRITICAL if self.fault == "failsafe" else mav.MAV_STATE_ACTIVE
            self.link.heartbeat_send(*self.identity, 1 | 128 * self.armed, self.mode, status)
            self.link.attitude_send(tick, 0, 0, 0, 0, 0, 0)
            if 1 in self.streams:
                self.link.sys_status_send(0, 0, 0, 0, 16000, -1, 95, 0, 0, 0, 0, 0, 0)
            if 24 in self.streams:
                self.link.gps_raw_int_send(0, 1 if self.fault == "nofix" else 3, lat, lon, 0, 100, 100, 0, 0, 14)
            if 245 in self.streams:
                self.link.extended_sys_state_send(0, 2 if self.at[2] > 0 else 1)
            if 242 in self.streams:
                self.link.home_position_send(*(round(v * 1e7) for v in self.home), round(GROUND_AMSL * 1000), 0, 0, 0, [1, 0, 0, 0], 0, 0, 0)
        if tick % 5 == 0 and 33 in self.streams:
            north, east, up = (round(part * 100) for part in self.velocity)
            height = round(self.at[2] * 1000)
            self.link.global_position_int_send(tick * 50, lat, lon, round(GROUND_AMSL * 1000) + height, height, north, east, -up, 9000)


def main():
    autopilot, kind, address, lat, lon, speed_up = sys.argv[1:]
    sys.stdout.reconfigure(line_buffering=True)
    copter, (send, device) = Copter(autopilot, float(lat), float(lon)), open_link(kind, address)
    forever(lambda: events.put(sys.stdin.readline().strip() or os._exit(0)))
    print("READY", device)
    for tick in range(sys.maxsize):
        while not events.empty():
            event = events.get()
            if isinstance(event, str):
                copter.set_fault(event)
                print("TAKEN")
            elif not copter.cut:
                for message in copter.link.parse_buffer(event) or []:
                    copter.hear(message)
        copter.fly(TICK * float(speed_up))
        copter.report(tick)
        try:
            if copter.out and not copter.cut:
                send(bytes(copter.out))  # several frames to a datagram
        except OSError:
            pass
        copter.out.clear()
        time.sleep(TICK)


main()
