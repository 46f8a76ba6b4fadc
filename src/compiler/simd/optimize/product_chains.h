#pragma once

namespace llvm {
class Function;
}

namespace lockstep::simd {

/// Where matrix products follow one another in a block, and no gang can stop between them, the lanes stay together and
/// abi::Tile keeps what it holds. So this gives each operand rows of its own, and has later products find it there. It
/// drops the waits between them too, and merges neighbours that share their A.
void chain_products(llvm::Function& kernel);

}  // namespace lockstep::simd
