#pragma once

inline void launch_from_a_header(void (*kernel)()) { kernel << <1, 32 >> > (); }
