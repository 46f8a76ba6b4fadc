// Read by the host's pass over relocatable code. clang registers a file's device code only if it has a kernel or a
// variable, and other files may need one that has only functions.
#pragma once
#pragma clang system_header

static __attribute__((device, used)) char __lockstep_registered;
