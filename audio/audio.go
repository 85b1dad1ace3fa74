// Package audio holds mono float32 sound: WAV files and resampling.
package audio

import "time"

// Rate is the sample rate, in hertz, of everything that voiced listens to.
const Rate = 16000

// Duration is how long the given number of samples lasts at Rate.
func Duration(samples int) time.Duration { return time.Duration(samples) * (time.Second / Rate) }

// Samples is how many samples at Rate last for d.
func Samples(d time.Duration) int { return int(d / (time.Second / Rate)) }
