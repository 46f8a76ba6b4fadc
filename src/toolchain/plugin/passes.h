// What clang is made to do to a program beyond what its flags can ask for.
#pragma once

#include <string>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep::plugin {

/// Gives their values to the variables of lockstep/indices.h.
void define_indices(llvm::Module& module);

/// Gives an error where host code uses one.
void refuse_indices_on_host(llvm::Module& module);

// What C++ leaves undefined, and a GPU answers. These three must see the code as clang wrote it.

/// Gives PTX's results to shifts by any count, divisions by 0 and -1, and the like. Until they are revealed, the
/// divisors are hidden from the optimiser, which would conclude that none is 0.
void define_integer_operations(llvm::Function& function);

/// Gives casts from floats to integers nvcc's results beyond their range, and spells out those of 128-bit integers,
/// for which the back end would call a library. It needs -fno-strict-float-cast-overflow.
void define_conversions(llvm::Function& function);

/// Gives a bool whose byte is neither 0 nor 1 the meaning that it has under nvcc.
void read_bools_as_bytes(llvm::Function& function);

/// Reads zero from the variables that SROA has found to be unset, and says whether there were any. A branch on one, or
/// an access through one, would delete the code around it. A store through one traps, as under nvcc.
bool settle_undefined_operands(llvm::Function& function);

/// Reveals the divisors that are constant or cannot be 0, and says whether there were any.
bool reveal_known_divisors(llvm::Function& function);

/// Reveals the rest, but not to the back end's own optimiser. Nor may that widen a product which could overflow.
void finish_integer_operations(llvm::Function& function);

/// Lets signed arithmetic overflow in hashes and random number generators. nvcc too assumes that it does not, but
/// knows less of the operands, such as that `threadIdx.x` is small, and so concludes less.
void let_hashes_wrap(llvm::Function& function);

/// Stops a kernel that comes to code which the optimiser has deleted as undefined, as nvcc does.
void trap_where_unreachable(llvm::Function& function);

/// Removes what would crash the back end. As under nvcc, a write to constant memory becomes a trap, and `thread_local`
/// is an error. A plain store may be kept, for the checker to report.
void remove_unselectable(llvm::Function& function, bool keeps_stores);

/// `__restrict__` speaks of one thread, whereas LLVM's `noalias` also says that no barrier, fence or atomic lets
/// another thread touch the memory. In each function that may reach one of those, this keeps only what the qualifier
/// says of the function's own loads and stores. It must come after SROA, and before any use of alias analysis.
void confine_restrict(llvm::Module& module);

/// Turns products and sums into fused multiply-adds, where nvcc and its assembler would. It must come last.
void fuse_multiply_adds(llvm::Function& function);

/// Hides, until then, the 0 that a sum of products starts from. LLVM would drop it where the first product cannot be
/// -0, as a square cannot, and the second product would then be rounded in place of the first.
void hide_zeros_of_sums(llvm::Function& function);

/// Gives a rounding mode to each operation that is left, in inline PTX too, so that NVIDIA's assembler fuses no more.
void forbid_fusing(llvm::Function& function);

/// Has `fmax(fmin(x, 1), 0)` turn a NaN into 0, as the one instruction does that NVIDIA's assembler makes of it.
void saturate_clamps(llvm::Function& function);

/// Says `nounroll` of each loop whose counter takes steps of unknown size and may wrap, as in `i += blockDim.x`. nvcc
/// leaves those rolled, which matters to their time on a GPU, and PTX does not tell them from those that it unrolls.
void mark_rolled_loops(llvm::Function& function);

/// Gives the source positions of abi/routines.h to the math library and to remainders. It must come before inlining.
void mark_routines(llvm::Module& module);

/// Gives the kernels that have abi::kMaxRegistersAnnotation the directive `.maxnreg`.
void apply_register_limits(llvm::Module& module);

/// Takes `__builtin_expf` and its kin from the math library, whose path is given. The back end has none of them.
void link_math_builtins(llvm::Module& module, const std::string& library);

/// Says in device code, with the marks of abi/marks.h, what only the source knows: the bounds of local arrays and of
/// members, which variables start undefined, where scopes end, and how types are aligned. It must come before any
/// optimisation.
void mark_device_code(llvm::Function& function);

/// Takes the marks of alignment off what inlining has shown to be plain variables, which they would keep in memory.
/// Says whether there were any.
bool unmark_variables(llvm::Function& function);

/// For a build for checking. The first comes before confine_restrict, and the second after inlining. A kernel's
/// `__restrict__` parameter that is only read is then read as by `__ldg`. Where nvcc may keep a value across a barrier,
/// there is one more read, before the barrier.
void note_restricted_parameters(llvm::Function& function);
bool mark_restricted_loads(llvm::Function& function);

/// Puts the types and scopes of device code into the module itself: see abi::kDebugInfoName.
void embed_debug_info(llvm::Module& module);

/// Lets gdb take a condition on `threadIdx` and its kin before any kernel is loaded.
void describe_indices_on_host(llvm::Module& module);

/// Copies a `float4` in one access, as NVIDIA's compiler does, where LLVM would take two. Copies or clears a large
/// struct or array by words, where LLVM would go by bytes.
void widen_copies(llvm::Function& function);

/// Has the back end declare the `__managed__` variables as such.
void annotate_managed(llvm::Module& module);

/// Lists in the report what device code shares with other files. It must come last.
void report_symbols(const llvm::Module& module);

/// Makes host code tell the runtime when it touches memory that kernels can reach, or that a copy may have left
/// unwritten, by itself or through the C library or MPI.
void watch_host_accesses(llvm::Function& function);

/// Makes host code tell the runtime where its threads start, end and synchronise.
void watch_host_threads(llvm::Module& module);

/// Where code goes that is to run once the instruction has ended normally.
llvm::Instruction& point_after(llvm::Instruction& instruction);

}  // namespace lockstep::plugin
