#include <atomverify/adapter.hpp>
#include <mylib/atomics.hpp>

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int>([](int* p, int v) { return mylib::fetch_add(p, v); });
  ops.min<int>([](int* p, int v) { return mylib::fetch_min(p, v); });
  ops.max<int>([](int* p, int v) { return mylib::fetch_max(p, v); });
}
