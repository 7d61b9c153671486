// Stands in for the HIP header of this name. Each #include may bring the masked warp functions.
#include "atomverify/emulation/hip.hpp"
#include "atomverify/emulation/hip_masked_warp.hpp"
