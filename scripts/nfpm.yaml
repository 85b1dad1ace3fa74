name: voiced
arch: ${ARCH}
version: ${NUMBER}
version_schema: none
section: sound
maintainer: The voiced project <root@localhost>
description: Command drones and robots by speaking Mandarin, offline
depends: [libc6 (>= 2.34), libstdc++6]
# These are not required, so that the package installs on a box that cannot fetch them. `voiced doctor` names what is missing.
recommends: [libasound2, alsa-utils]
suggests: [mosquitto, espeak-ng]
contents:
  - {src: "${STAGE}/bin/voiced", dst: /usr/bin/voiced, expand: true}
  - {src: "${STAGE}/lib/voiced", dst: /usr/lib/voiced, type: tree, expand: true}
  - {src: "${STAGE}/lib/systemd/system/voiced.service", dst: /lib/systemd/system/voiced.service, expand: true}
  - {src: "${STAGE}/share", dst: /usr/share, type: tree, expand: true}
scripts:
  postinstall: systemd/setup.sh
  preremove: systemd/remove.sh
