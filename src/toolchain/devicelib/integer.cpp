// Integer intrinsics.
#include "toolchain/devicelib/real.h"

extern "C" {

int __nv_abs(int a) { return __builtin_elementwise_abs(a); }
long long __nv_llabs(long long a) { return __builtin_elementwise_abs(a); }

int __nv_min(int a, int b) { return a < b ? a : b; }
int __nv_max(int a, int b) { return a > b ? a : b; }
unsigned __nv_umin(unsigned a, unsigned b) { return a < b ? a : b; }
unsigned __nv_umax(unsigned a, unsigned b) { return a > b ? a : b; }
long long __nv_llmin(long long a, long long b) { return a < b ? a : b; }
long long __nv_llmax(long long a, long long b) { return a > b ? a : b; }
unsigned long long __nv_ullmin(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
unsigned long long __nv_ullmax(unsigned long long a, unsigned long long b) { return a > b ? a : b; }

int __nv_brev(int a) { return __builtin_bitreverse32(a); }
long long __nv_brevll(long long a) { return __builtin_bitreverse64(a); }
int __nv_clz(int a) { return __builtin_clzg(static_cast<uint32_t>(a), 32); }
int __nv_clzll(long long a) { return __builtin_clzg(static_cast<uint64_t>(a), 64); }
int __nv_ffs(int a) { return __builtin_ffs(a); }
int __nv_ffsll(long long a) { return __builtin_ffsll(a); }
int __nv_popc(unsigned a) { return __builtin_popcount(a); }
int __nv_popcll(unsigned long long a) { return __builtin_popcountll(a); }

// The top bit of a selector would make prmt replicate the byte's sign, which __byte_perm does not.
int __nv_byte_perm(int a, int b, int selectors) { return __nvvm_prmt(a, b, selectors & 0x7777); }

int __nv_mul24(int a, int b) { return __nvvm_mul24_i(a, b); }
unsigned __nv_umul24(unsigned a, unsigned b) { return __nvvm_mul24_ui(a, b); }
int __nv_mulhi(int a, int b) { return __nvvm_mulhi_i(a, b); }
unsigned __nv_umulhi(unsigned a, unsigned b) { return __nvvm_mulhi_ui(a, b); }
long long __nv_mul64hi(long long a, long long b) { return __nvvm_mulhi_ll(a, b); }
unsigned long long __nv_umul64hi(unsigned long long a, unsigned long long b) { return __nvvm_mulhi_ull(a, b); }

int __nv_sad(int a, int b, int sum) { return __nvvm_sad_i(a, b, sum); }
unsigned __nv_usad(unsigned a, unsigned b, unsigned sum) { return __nvvm_sad_ui(a, b, sum); }

// Averages that cannot overflow, rounded down and (rhadd) up.
int __nv_hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
int __nv_rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
int __nv_uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
unsigned __nv_urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }
}
