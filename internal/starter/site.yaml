# The team's vehicles, places, zones and limits. Remove a # with no space after it to use that line.
# After a change, run `voiced check` and reload voiced. docs/sites.md has every key.

name: 现场

# Where the positions came from: wgs84 (GPS, drones, Google Earth), gcj02 (Amap, Tencent) or bd09 (Baidu).
# The wrong one puts everything hundreds of metres off.
datum: wgs84

# CSV, xlsx, GeoJSON, KML, KMZ, ovkml or a QGroundControl plan. Places can also be added by voice or on the console.
# Give a file of no-fly zones as zones: {file: 禁飞区.kml, kind: no_fly}
places: places.csv

# Heights are above the take-off point. Terrain, buildings and wires are not checked.
limits:
  ceiling_m: 120
  default_height_m: 30
  range_m: 5000
  battery_reserve_pct: 20

# number: 1 is called 一号机. Set speed_mps and endurance_min from real flights: the battery check rests on them.
vehicles:
  - {id: uav-1, number: 1, protocol: json, speed_mps: 10, endurance_min: 30}
  #- {id: quad-2, number: 2, protocol: mavlink, endpoint: "udp://0.0.0.0:14550", system_id: 1}
  #- {id: dock-3, number: 3, protocol: dji, gateway_sn: DOCK_SERIAL, aircraft_sn: AIRCRAFT_SERIAL}
  #- {id: rover-1, number: 1, protocol: vda5050, manufacturer: acme, serial: R1, map: {id: yard, lat: 30.9, lon: 103.7, rotation_deg: 0}}
