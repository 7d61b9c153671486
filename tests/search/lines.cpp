#include "lines.hpp"

#include <atomverify/adapter.hpp>

ATOMVERIFY_SETUP { listed_by_no_entry(); }

ATOMVERIFY_ADAPTER(ops) {
  ops.add<int, float>([](auto* p, auto v) { return add(p, v); });
  ops.exch<unsigned>(exchange);
}
