// The order in which device code evaluates operands, and other choices that C++ leaves to the compiler.
#include <cstdio>
#include <limits>
__device__ volatile int one = 1;
__device__ int next(int& n) { return n++; }
struct Pair { int a, b; __device__ Pair(int a, int b) : a(a), b(b) {} __device__ Pair operator-(Pair o) const { return {a, o.a}; } __device__ int with(int x) { return a * 10 + x; } };
__device__ Pair operator+(Pair x, Pair y) { return {x.a, y.a}; }
struct Loud { int* log; int id; __device__ Loud(int* log, int id) : log(log), id(id) {} __device__ Loud(const Loud& o) : log(o.log), id(o.id + 1) {} __device__ ~Loud() { *log = *log * 10 + id; } };
__device__ int take(Loud a, Loud b) { return *a.log + b.id; }
__device__ Loud named(int* log) { Loud l(log, 1); return l; }
enum Plain { A, B };
enum Negative { C = -1 };
template <class T> __device__ const char* name() { return __func__; }
#define CASE(...) { int n = one, a[4] = {}; const int r = (__VA_ARGS__); printf("%s: %d, n %d, a %d %d %d\n", #__VA_ARGS__, r, n, a[1], a[2], a[3]); }
__global__ void probe() {
  CASE(next(n) - next(n)) CASE(next(n) * 10 + next(n) * 100 + next(n)) CASE(n + next(n)) CASE(next(n) + n * 10) CASE(n * 10 + next(n)) CASE(next(n) < next(n)) CASE(next(n) << next(n))
  CASE(a[n] = next(n)) CASE(a[n++] = n) CASE(a[n] = n++) CASE(a[n++] += n) CASE(a[next(n)] += next(n)) CASE(n += next(n)) CASE(n = n++) CASE(n++ + n++ * 10) CASE(++n + ++n) CASE(n ^= a[1] ^= n ^= a[1])
  CASE(Pair(next(n), next(n)).a) CASE(Pair{next(n), next(n)}.a) CASE((Pair(next(n), 0) + Pair(next(n), 0)).a) CASE((Pair(next(n), 0) - Pair(next(n), 0)).a) CASE(Pair(next(n), 0).with(next(n))) CASE(Pair(n, next(n)).a) CASE(Pair(n++, n++).a) CASE(Pair(n, ++n).a)
  CASE(make_int3(next(n), next(n), next(n)).x) CASE(max(next(n), 0) - min(next(n), 9)) CASE((int)powf(next(n), next(n))) CASE(atomicAdd(&*(int*)&one, 0) + n)
  { int n = one; printf("printf's arguments: %d %d %d\n", next(n), next(n), next(n)); }
  { int n = one; printf("printf's increments: %d %d %d\n", n, n++, n); }
  { int log = 0; const int r = take(Loud(&log, 1), Loud(&log, 2)) + log; printf("parameters are destroyed: %d %d\n", log, r); }
  { int log = 0; { Loud l = named(&log); } printf("a named result is copied: %d\n", log); }
  printf("enums: %d %d %d\n", (Plain)(one - 2) < 0, (int)sizeof(Plain), (Negative)(one - 2) < 0);
  printf("characters: %d %d %d\n", 'ab', (int)sizeof(L'a'), '\xff');
  printf("negative division: %d %d %d\n", -7 * one / 2, -7 * one % 2, -7 * one >> 1);
  printf("names: %s %s\n", name<int>(), __FUNCTION__);
  printf("limits: %d %d\n", std::numeric_limits<float>::digits, std::numeric_limits<char>::is_signed);
  { constexpr float third = 1.f / 3, known = third * 3 - 1; const float folded = third * 3 - 1, late = third * (3 * one) - 1; printf("constants are not fused: %g %g %g\n", known, folded, late); }
  { const auto f = [](float a, float b, float c) { return a * b + c; }; printf("known after inlining: %g\n", f(1.f / 3, 3, -1)); }
}
int main() { probe<<<1, 1>>>(); printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize())); }
