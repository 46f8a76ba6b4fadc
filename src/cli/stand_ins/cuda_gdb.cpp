#include "cli/debug.h"
#include "cli/stand_ins/stand_ins.h"

namespace lockstep::cli {

void cuda_gdb(const Arguments& arguments) {
  StandIn{"cuda-gdb", "",
          "runs gdb as `lockstep debug` does. In place of the `cuda` commands, write conditions, as in "
          "`break 12 if threadIdx.x == 5`"}
      .announce();
  throw Exit{run_gdb(arguments, {})};
}

}  // namespace lockstep::cli
