package onnx

/*
#include <malloc.h>

// A run frees and takes again the same large blocks, on whichever thread Go picks. One heap that keeps them until Trim
// spares both the page faults and a copy for each thread. It must be set before there are threads.
__attribute__((constructor)) static void keep_one_heap(void) {
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	mallopt(M_TRIM_THRESHOLD, 512 << 20);
}
*/
import "C"

// Trim gives the system back the native memory that has been freed.
func Trim() { C.malloc_trim(0) }
