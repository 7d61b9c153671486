// Stands in for the CUDA header of this name.
#pragma once

#include "atomverify/emulation/common/cooperative_groups.hpp"
