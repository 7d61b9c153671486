// A Fortran library, compiled from its source:
//   verify --adapter tally-adapter.cpp --source tally.f90
#include <atomverify/adapter.hpp>

extern "C" double tally_add(double* cell, double value);
extern "C" double tally_swap(double* cell, double value);

ATOMVERIFY_ADAPTER(ops) {
  ops.add<double>([](double* p, double v) { return tally_add(p, v); });
  ops.exch<double>([](double* p, double v) { return tally_swap(p, v); });
}
