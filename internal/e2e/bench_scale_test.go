package e2e

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"voiced/internal/control"
	"voiced/internal/fleet"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/geo"
	"voiced/internal/link"
	"voiced/internal/models"
	"voiced/internal/site"
	"voiced/internal/testenv"
	"voiced/store"
)

// growSite gives the sample site 100 vehicles, 10,000 places and 1,000 zones, none of them in the way of the turns.
func (b *box) growSite() {
	edit := func(name string, change func(string) string) {
		testenv.WriteFile(b.t, b.dir, name, change(string(testenv.Must(os.ReadFile(filepath.Join(b.dir, name)))(b.t))))
	}
	random, centre, chars := rand.New(rand.NewPCG(1, 1)), geo.Point{Lat: 30.9, Lon: 103.7}, []rune("青白黄红金银龙凤虎马牛羊石泉河湖松柏桃柳竹梅王李张刘陈杨赵周吴徐孙朱胡郭何林罗")
	somewhere := func() geo.Point { return centre.Moved(360*random.Float64(), 2500+8000*random.Float64()) }
	var vehicles, places, zones strings.Builder
	for number := 21; number < 21+94; number++ {
		fmt.Fprintf(&vehicles, "  - {id: uav-%d, number: %[1]d}\n", number)
	}
	for i, n := range random.Perm(len(chars) * len(chars) * len(chars))[:10_000-19] {
		at, name := somewhere(), []rune{chars[n%len(chars)], chars[n/len(chars)%len(chars)], chars[n/len(chars)/len(chars)], []rune("村坝湾坡")[i%4]}
		fmt.Fprintf(&places, "%s,,%f,%f\n", string(name), at.Lat, at.Lon)
	}
	for i := range 1000 - 3 {
		var ring [][2]float64
		for _, corner := range geo.Circle(somewhere(), 60).Outlines()[0][0] {
			ring = append(ring, [2]float64{corner.Lon, corner.Lat})
		}
		fmt.Fprintf(&zones, `{"type":"Feature","properties":{"name":"禁飞区%d","kind":"no_fly"},"geometry":{"type":"Polygon","coordinates":[%s]}},`, i, testenv.Must(json.Marshal(ring))(b.t))
	}
	edit("site.yaml", func(text string) string { return text + vehicles.String() })
	edit("places.csv", func(text string) string { return text + places.String() })
	edit("zones.geojson", func(text string) string {
		return strings.Replace(text, `"features":[`, `"features":[`+zones.String(), 1)
	})
}

// growJournal writes as the journal does, but without a million fsyncs.
func (b *box) growJournal() {
	dir := filepath.Join(b.dir, "data")
	testenv.Check(b.t, testenv.Must(store.OpenJournal(dir))(b.t).Close())
	db := testenv.Must(bolt.Open(filepath.Join(dir, store.JournalFile), 0o600, &bolt.Options{NoSync: true}))(b.t)
	for range 100 {
		testenv.Check(b.t, db.Update(func(tx *bolt.Tx) error {
			for range 10_000 {
				seq := testenv.Must(tx.Bucket([]byte("journal")).NextSequence())(b.t)
				key, e := binary.BigEndian.AppendUint64(nil, seq), store.Entry{
					Seq: seq, Time: time.Now(), Type: store.CommandEntry, ID: fmt.Sprintf("%016x", seq), Vehicle: "uav-1", Action: "goto", Status: store.Done, Text: toThePlant,
				}
				testenv.Check(b.t, tx.Bucket([]byte("journal")).Put(key, testenv.Must(json.Marshal(e))(b.t)))
				testenv.Check(b.t, tx.Bucket([]byte("commands")).Put([]byte(e.ID), key))
			}
			return nil
		}))
	}
	testenv.Check(b.t, db.Sync())
	testenv.Check(b.t, db.Close())
}

// reportAtTenHertz has the sample's vehicles parked, and the others hovering further out.
func (b *box) reportAtTenHertz() {
	s := testenv.Must(site.Load(filepath.Join(b.dir, "site.yaml")))(b.t)
	b.spy = link.New(testenv.Must(link.ParseBroker("tcp://"+b.broker.Address))(b.t), slog.New(slog.DiscardHandler))
	go b.spy.Run(b.t.Context())
	go func() {
		for i, turns := 0, time.Tick(100*time.Millisecond/time.Duration(len(s.Vehicles))); b.t.Context().Err() == nil; i = (i + 1) % len(s.Vehicles) {
			at, heightM, state := s.Places[0].Moved(160, 40*float64(i)), 0.0, fleet.Ground
			if i >= 6 {
				at, heightM, state = s.Places[0].Moved(3.6*float64(i), 2000), 100, fleet.Hover
			}
			payload, _ := json.Marshal(jsonproto.TelemetryMessage{
				Time: jsonproto.FormatTime(<-turns), Lat: &at.Lat, Lon: &at.Lon, HeightM: &heightM, BatteryPct: new(100.0), State: state, Home: &at,
			})
			_ = b.spy.Publish(jsonproto.Topic(s.Vehicles[i].ID, jsonproto.TelemetryTopic), payload)
		}
	}()
}

func BenchmarkALargeSite(b *testing.B) {
	clips, medians := longCommands(b), map[string]float64{}
	for _, size := range []string{"reference", "large"} {
		b.Run(size, func(b *testing.B) {
			box := newBox(b).withModels(models.SileroVAD, models.WhisperBase, models.WhisperSmall, models.BGESmallZh)
			if box.broker = testenv.NewMosquitto(b, ""); size == "large" {
				box.growSite()
				box.growJournal()
			}
			testenv.WriteFile(b, box.dir, "voiced.yaml", silent+"mqtt: {url: 'tcp://"+box.broker.Address+"'}\n")
			box.reportAtTenHertz()
			began := time.Now()
			box.run()
			fmt.Printf("the %s site starts in %.1f s\n", size, time.Since(began).Seconds())
			box.await("every recogniser")
			box.awaitFleet()
			fmt.Printf("and takes %.0f%% of a core, and %.0f MB of its own\n", box.cpuShare(5*time.Second), box.megabytes("RssAnon"))

			client := control.Client{DataDir: filepath.Join(box.dir, "data")}
			measure := func(what string, count int, want string, turn func(i int) string) {
				var millis []float64
				for i := range count {
					began := time.Now()
					reply := turn(i)
					if millis = append(millis, millisBetween(began, time.Now())); !strings.Contains(reply, want) {
						b.Fatalf("%s got %s", what, reply)
					}
					time.Sleep(20 * time.Millisecond)
				}
				if report(what+", "+size+" site", millis); size == "large" {
					fmt.Printf("    %.1f times as long\n", percentile(millis, 50)/medians[what])
				}
				medians[what] = percentile(millis, 50)
			}
			typed := func(text string) func(int) string {
				return func(int) string { return testenv.Must(client.Type(b.Context(), text))(b).Reply }
			}
			measure("a spoken command", 20, "", func(i int) string { return testenv.Must(client.Play(b.Context(), clips[i%len(clips)]))(b).Reply })
			measure("a typed command", 200, "确认吗", typed(toThePlant))
			measure("a typed question", 200, "一号机在", typed("一号机在哪"))
			measure("a photo, journalled and sent", 30, "已发给", typed("二号机拍照"))
			measure("marking a place", 5, "已记下", func(i int) string {
				return typed("把北门西侧五十米记为" + []string{"集合点", "取水点", "发现点", "停机坪", "观察哨"}[i])(0)
			})
		})
	}
}
