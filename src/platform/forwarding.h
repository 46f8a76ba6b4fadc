#pragma once

#if defined(__x86_64__)
#define LOCKSTEP_JUMP_THROUGH(cell) "jmp *" cell "(%rip)\n"
#elif defined(__aarch64__)
// The hint is `bti c`, which a library that is built with branch protection must begin its functions with.
#define LOCKSTEP_JUMP_THROUGH(cell) "hint 34\nadrp x16, " cell "\nldr x16, [x16, :lo12:" cell "]\nbr x16\n"
#endif

/// Exports a function that jumps to an address chosen as the library is loaded. C++ cannot pass on arguments that it
/// does not name, and an ifunc's resolver may not load libraries.
#define LOCKSTEP_FORWARD(name, ...)                                                                  \
  [[gnu::used]] static const void* const target_of_##name __asm__("target_of_" #name) = __VA_ARGS__; \
  __asm__(".text\n.p2align 2\n.globl " #name "\n.type " #name ", %function\n" #name                  \
          ":\n" LOCKSTEP_JUMP_THROUGH("target_of_" #name));
