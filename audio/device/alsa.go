package device

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>

typedef void (*handler)(const char *file, int line, const char *function, int err, const char *format, ...);

static void ignore(const char *file, int line, const char *function, int err, const char *format, ...) {}

// The library is never closed, so that it keeps the handler when miniaudio opens and closes it.
static void silence_alsa(void) {
	void *alsa = dlopen("libasound.so.2", RTLD_NOW);
	int (*set)(handler) = alsa ? dlsym(alsa, "snd_lib_error_set_handler") : 0;
	if (set) set(ignore);
}
*/
import "C"

import "sync"

// silenceALSA stops the dozens of lines that ALSA prints at each try for a missing card. The error is returned anyway.
var silenceALSA = sync.OnceFunc(func() { C.silence_alsa() })
