// Stands in for a symbolic link to LIBRARY, a path from its folder. FUNCTIONS is a file with a row for each function.
#include <dlfcn.h>

static void* library;

__attribute__((constructor)) static void open_library(void) { library = dlopen("$ORIGIN/" LIBRARY, RTLD_LAZY); }

static void* find(const char* name) {
  if (!library) open_library();
  return library ? dlsym(library, name) : 0;
}

#define ALIAS(number, name)                               \
  static void* find_##number(void) { return find(name); } \
  void function_##number(void) __asm__(name) __attribute__((ifunc("find_" #number)));
#include FUNCTIONS
