// Device code must lay out and extend each type as the host does, whose char and wchar_t have no sign.
#include <cstdarg>
#include <cstdio>

struct Wide {
  char tag;
  double values[5];  // Arm's calls take this by a pointer, and the next in registers.
};
struct Floats {
  float x, y, z, w;
};

__host__ __device__ int widened(char byte) { return byte; }

__global__ void show(char byte, wchar_t letter, Wide wide, Floats floats) {
  printf("device: %d %d %d %g %g\n", widened(byte), letter > 0, wide.tag, wide.values[4], floats.w);
}

static void say(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}

int main() {
  const char byte = static_cast<char>(200);
  const wchar_t letter = static_cast<wchar_t>(-1);
  const long double sum = 1.0L + 0x1p-100L;
  say("host: %d %d %d\n", widened(byte), letter > 0, sum > 1);
  say("channel has a sign: %d\n", cudaCreateChannelDesc<char>().f == cudaChannelFormatKindSigned);
  show<<<1, 1>>>(byte, letter, {byte, {1, 2, 3, 4, 5}}, {6, 7, 8, 9});
  return cudaDeviceSynchronize();
}
