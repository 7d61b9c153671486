// Stands in for the CUDA header of this name.
#pragma once

#include "atomverify/emulation/cuda.hpp"

#ifndef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#endif
