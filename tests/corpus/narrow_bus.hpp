// A model of a bus that carries add, exchange and CAS, and silently drops other atomic writes.
// Device code cannot ask where a page lives, so the model takes every cell to lie behind the bus.
#pragma once

#include <atomverify/adapter.hpp>

__device__ inline unsigned bus_add(unsigned* p, unsigned v) { return atomicAdd(p, v); }

__device__ inline unsigned bus_cas(unsigned* p, unsigned expected, unsigned desired) {
  return atomicCAS(p, expected, desired);
}

__device__ inline unsigned bus_xor(unsigned* p, unsigned) {
  return *static_cast<volatile unsigned*>(p);
}
