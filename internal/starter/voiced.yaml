# voiced's configuration. Relative paths start at this file. Remove a # with no space after it to use that line.
# After a change, run `voiced check` and restart voiced. docs/configuration.md has every key.

site: site.yaml
data_dir: data
#models_dir: models

# Set this to false to practise: only holds are then sent.
robot_command_enabled: true

# `voiced devices` lists the names. Part of a name is enough, and none turns a side off.
audio:
  input: default
  output: default

listen:
  # ptt listens while the talk key is down, and open all the time.
  mode: ptt
  # `voiced devices --press` prints these two lines for your key.
  #key_device: /dev/input/by-id/usb-Example_PTT-event-kbd
  #key: KEY_F13
  # A switch between a pin and ground.
  #gpio: {chip: gpiochip0, line: 17}

# The broker that the vehicles use. MAVLink over UDP, TCP or serial needs none.
mqtt:
  url: tcp://127.0.0.1:1883
  #username: team
  #password: choose-a-long-one

# With no other broker, voiced can be one. Vehicles then log in with the username and password above.
#serve_mqtt: 0.0.0.0:1883

# `voiced console` prints the address. For a tablet on the team's own network, listen on 0.0.0.0:8750.
console:
  listen: 127.0.0.1:8750

# Keeps each turn's audio in data_dir/audio, for `voiced hear`. Tell the operators first.
#handlers: {audio: {enabled: true, retention: 168h}}
