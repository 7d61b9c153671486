// Stands in for the HIP header of this name.
#pragma once

#include "atomverify/emulation/common/cooperative_groups.hpp"
