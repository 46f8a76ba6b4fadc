// Runs each program and prints its number and the hash of what it showed. The first error ends the process.
// Arguments: the seconds that a program may take, and the first to run. SHOW=1 prints each value too.
#include <sys/time.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

struct Program {
  long seed;
  void (*run)();
};

static long current_seed;
static u32 hash, shown;
static const bool verbose = getenv("SHOW");

#define OK(call) expect_success((int)(call), #call)

static void expect_success(int status, const char* call) {
  if (status == 0) return;
  printf("%ld error:%.*s:%d\n", current_seed, (int)strcspn(call, "("), call, status);
  fflush(stdout);
  _exit(1);
}

static void show(u32 value) {
  if (verbose) printf("  [%u] %08x\n", shown++, value);
  hash = (hash ^ value) * 0x9e3779b1;
  hash ^= hash >> 15;
}

static int run_programs(std::initializer_list<Program> programs, int argc, char** argv) {
  const int seconds = argc > 1 ? atoi(argv[1]) : 0;
  for (const Program& program : programs) {
    if (argc > 2 && program.seed < atol(argv[2])) continue;
    // Processor time is fair on a busy machine. The alarm is for a hang that sleeps.
    const itimerval limit = {{}, {seconds, 0}};
    setitimer(ITIMER_PROF, &limit, nullptr);
    alarm(seconds * 10);
    current_seed = program.seed, hash = 1, shown = 0;
    program.run();
    printf("%ld %08x\n", program.seed, hash);
    fflush(stdout);
  }
  return 0;
}
