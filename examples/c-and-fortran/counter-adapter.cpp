// A C library, compiled from its source:
//   verify --adapter counter-adapter.cpp --source counter.c
#include <atomverify/adapter.hpp>

extern "C" {
#include "counter.h"
}

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return counter_fetch_add(p, v); });
  ops.max<int>([](int* p, int v) { return counter_fetch_max(p, v); });
}
