# A box with no sound card, for trying voiced from the keyboard. docs/configuration.md has every key.
site: ../internal/site/sample/site.yaml
handbook: ../internal/site/sample/handbook
data_dir: ../data
audio: {input: none, output: none}
mqtt: {url: "tcp://127.0.0.1:1883"}
