// Package e2e holds the tests and benchmarks that drive the built program from outside,
// with Mosquitto, simulated vehicles and a PulseAudio virtual microphone.
package e2e
