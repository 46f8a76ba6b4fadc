// Which devices the program sees: LOCKSTEP_DEVICES says how many the machine has, and CUDA_VISIBLE_DEVICES picks.
#pragma once

#include <cuda.h>

#include <vector>

namespace lockstep::driver {

/// The machine's number for each device that the program sees. Refuses if there is none or one is named twice, and
/// throws an Error for a bad count.
std::vector<int> visible_devices();

/// Of the device with that number in the machine.
CUuuid uuid_of(int number);

}  // namespace lockstep::driver
