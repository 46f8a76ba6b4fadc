// Stands in for a symbolic link to a program. TARGET is a pattern for its path, from this program's folder.
// A script would cost an interpreter's start, and pip writes that interpreter's path into it, so it could not be moved.
#define _GNU_SOURCE
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  (void)argc;
  char self[PATH_MAX] = "", pattern[2 * PATH_MAX + sizeof TARGET], *end = pattern;
  if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) {
    perror("lockstep: error: cannot read /proc/self/exe");
    return 1;
  }
  for (const char *letter = self, *name = strrchr(self, '/'); letter <= name; ++letter) {
    if (strchr("\\*?[{},", *letter)) *end++ = '\\';
    *end++ = *letter;
  }
  strcpy(end, TARGET);
  glob_t found;
  if (glob(pattern, GLOB_BRACE, NULL, &found) != 0) {
    fprintf(stderr, "lockstep: error: %s is apart from the rest of Lockstep; install that again\n", self);
    return 1;
  }
  execv(found.gl_pathv[0], argv);
  fprintf(stderr, "lockstep: error: cannot start %s: %m\n", found.gl_pathv[0]);
  return 1;
}
