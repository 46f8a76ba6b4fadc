// Structs, bit-fields, unions, vector types, and the C and C++ memory functions, in device code.
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <new>
struct Fields { int a : 3; unsigned b : 5; bool c : 1; long long d : 40; unsigned : 0; signed char e : 2; };
#pragma pack(push, 1)
struct Packed { char tag; int value; double real; short tail; };
#pragma pack(pop)
struct __align__(32) Wide { float x; };
struct Empty {};
struct Derived : Empty { int x; };
struct Padded { int a; char b; Padded() = default; __host__ __device__ Padded(int) : a(1), b(2) {} };
struct InPadding : Padded { char c; };
union Pun { float f; unsigned u; unsigned char bytes[4]; short halves[2]; };
union Flag { bool b; unsigned char c; };
struct Tail { int count; int items[1]; };
struct Grid { int cells[2][3]; int after; };
struct Base { int tag = 1; __device__ virtual int f() const { return tag; } __device__ virtual ~Base() { printf(" ~Base"); } };
struct Other { int pad = 5; __device__ virtual int g() const { return pad; } };
struct Both : Other, Base { __device__ int f() const override { return pad + 10; } __device__ ~Both() { printf(" ~Both"); } };
struct Counted { int id; __device__ Counted() : id(7) {} __device__ ~Counted() { printf(" ~%d", id); } };
struct Big { int items[40]; };
__device__ volatile int in[] = {0, 1, 2, 3, 4, 5, -1, 200};
__device__ __align__(16) unsigned char buffer[128];
__device__ __noinline__ Big changed(Big b, int i) { b.items[i] += 100; return b; }
__device__ __noinline__ int is_null(int* p) { return p == nullptr; }
__device__ __noinline__ int refers_to_null(int& r) { return is_null(&r); }
__device__ int next(int& n) { return n++; }
__device__ __noinline__ int digits(int a, int b, int c) { return a * 100 + b * 10 + c; }
__device__ __noinline__ int falls_off(int* p, int x) { if (x > 100) return 1; *p = x; }
__device__ void dump(const char* name, const void* p, int n) { printf("%s:", name); for (int i = 0; i < n; ++i) printf(" %02x", ((const unsigned char*)p)[i]); printf("\n"); }
#define LAYOUT(T) printf(" %d/%d", (int)sizeof(T), (int)alignof(T));
__global__ void probe(Fields fields, Packed packed, Empty, Wide wide, char3 three, bool flag) {
  printf("layouts:"); LAYOUT(Fields) LAYOUT(Packed) LAYOUT(Wide) LAYOUT(Empty) LAYOUT(Derived) LAYOUT(InPadding) LAYOUT(Both) printf("\n");
  printf("vectors:"); LAYOUT(char2) LAYOUT(char3) LAYOUT(uchar4) LAYOUT(short3) LAYOUT(short4) LAYOUT(int2) LAYOUT(float3) LAYOUT(float4) LAYOUT(long2) LAYOUT(longlong3) LAYOUT(double2) LAYOUT(double3) LAYOUT(dim3) printf("\n");
  printf("scalars:"); LAYOUT(long) LAYOUT(wchar_t) LAYOUT(bool) LAYOUT(__int128) LAYOUT(size_t) LAYOUT(int Base::*) LAYOUT(int (Base::*)()) printf(" char is signed %d\n", (char)in[7] < 0);
  printf("bit-fields as an argument: %d %d %d %lld %d\n", fields.a, fields.b, fields.c, (long long)fields.d, fields.e);
  fields.a = in[5]; fields.b -= in[7]; fields.c = in[2]; fields.d *= 1 << 20; fields.e++;
  printf("bit-fields overflow: %d %d %d %lld %d\n", fields.a, fields.b, fields.c, (long long)fields.d, fields.e);
  printf("an unsigned field is promoted to int: %d\n", fields.b - 100 < 0);
  printf("packed argument: %d %x %g %d\n", packed.tag, packed.value, packed.real, packed.tail);
  printf("later arguments: %g %d %d\n", wide.x, three.z, flag);
  { Packed* p = (Packed*)buffer + in[1]; *p = packed; p->value += 1; dump("packed in memory", p, sizeof *p); }
  { Wide w[2]; w[in[1]].x = 1; __shared__ Wide s; __shared__ char odd; odd = 1; printf("aligned: %d %d\n", (int)((size_t)&w[in[1]] % 32), (int)((size_t)&s % 32) + odd - 1); }
  { Pun p; p.f = in[6]; p.bytes[in[1]] = 0x12; printf("union: %x %d\n", p.u, p.halves[1]); }
  { Pun p; p.u = 0x7f800001 + in[0]; Pun q = p; float f = q.f; p.f = f; printf("a signalling NaN is copied: %x\n", p.u); }
  { float f = in[1]; *(int*)&f += 1 << 23; printf("punned by a cast: %g\n", f); }
  { Tail* t = (Tail*)buffer; int sum = 0; for (int i = 0; i < in[5]; ++i) t->items[i] = i + 1; for (int i = 0; i < in[5]; ++i) sum += t->items[i]; printf("array of one at the end: %d\n", sum); }
  { Grid g = {{{1, 2, 3}, {4, 5, 6}}, 7}; int sum = 0; for (int i = 0; i < 6; ++i) sum += g.cells[0][i]; printf("rows walked as one: %d %d\n", sum, g.cells[0][in[4]]); }
  { float4 v = make_float4(1, 2, 3, 4); (&v.x)[in[2]] = 9; printf("vector indexed from x: %g %g\n", v.z, (&v.x)[in[3]]); }
  { Big b = {}; b.items[3] = 1; const Big c = changed(b, in[3]); printf("by value: %d %d\n", b.items[3], c.items[3]); }
  { int a[6] = {in[1], 2}; printf("partial initialiser: %d %d\n", a[in[0]], a[in[5]]); }
  { Big* b = (Big*)malloc(sizeof(Big)); b->items[9] = 4; b[0] = b[in[0]]; printf("self-assignment: %d\n", b->items[9]); free(b); }
  for (int i = 0; i < 24; ++i) buffer[i] = i;
  memcpy(buffer + in[1], buffer + 13, in[5] + 2); dump("odd memcpy", buffer, 12);
  memset(buffer + in[3], 0x1ab + in[0], in[5]); dump("odd memset", buffer, 12);
  memcpy(buffer, nullptr, in[0]); memset(buffer, 1, in[0]); dump("of no bytes", buffer, 2);
  { int* p = (int*)(size_t)in[0]; memcpy(buffer, p, in[0]); printf("null after memcpy of nothing: %d\n", p == nullptr); }
  { int* p = (int*)(size_t)in[0]; printf("reference to null: %d\n", refers_to_null(*p)); }
  printf("offset by a null pointer: %d\n", (int)(size_t)&((Packed*)nullptr)->real);
  { char* p = (char*)(size_t)in[0]; p += in[4]; printf("null plus four: %d %d\n", p == nullptr, (int)(size_t)p); }
  { Base* b = new Both; printf("virtual through a second base: %d", b->f()); delete b; printf("\n"); }
  { Both b; int (Base::*f)() const = &Base::f; int Other::*m = &Other::pad; printf("member pointers: %d %d", (b.*f)(), b.*m); } printf("\n");
  { Counted* c = new Counted[in[3]]; c[1].id = 8; printf("array delete:"); delete[] c; printf("\n"); }
  { int* z = new int[in[4]](); printf("zeroed by new: %d\n", z[3]); delete[] z; }
  { Counted* c = new (buffer) Counted; printf("placement: %d\n", c->id); }
  { char* volatile p = (char*)malloc((size_t)in[1] << 40); printf("huge malloc is null: %d\n", p == nullptr); free(nullptr); }
  { char* p = (char*)malloc((size_t)in[1] << 40); printf("huge unused malloc is null: %d\n", p == nullptr); free(p); }
  { char* p = new char[(size_t)in[1] << 40]; printf("huge new is null: %d\n", p == nullptr); delete[] p; }
  { char *a = (char*)malloc(in[1]), *b = (char*)malloc(in[3]); printf("malloc aligns to 16: %d %d\n", (int)((size_t)a % 16), (int)((size_t)b % 16)); free(a); free(b); }
  { int n = in[1]; printf("order of arguments: %d\n", digits(next(n), next(n), next(n))); }
  { int n = in[1], a[4] = {}; a[next(n)] = next(n); printf("order of an assignment: %d %d\n", a[1], a[2]); }
  { int x = 0; falls_off(&x, in[5]); printf("after a missing return: %d\n", x); }
  { static __device__ int calls = 3; printf("static local: %d\n", ++calls); }
}
int main() {
  probe<<<1, 1>>>({-3, 17, true, -0x123456789, 1}, {5, 0x11223344, 2.5, -2}, {}, {1.5f}, {1, 2, 3}, true);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
