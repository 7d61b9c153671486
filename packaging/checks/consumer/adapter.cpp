// Correct if FETCH_ADD names the library's function. Otherwise a plain add, which with EXCESS is
// wrong even on one thread.
#include <atomverify/adapter.hpp>

#ifdef FETCH_ADD
int FETCH_ADD(int* p, int v);
#endif

ATOMVERIFY_ADAPTER(ops) {
#ifdef FETCH_ADD
  ops.add<int>([](int* p, int v) { return FETCH_ADD(p, v); });
#elif defined(EXCESS)
  ops.add<int>([](int* p, int v) { *p += v + EXCESS; });
#else
  ops.add<int>([](int* p, int v) { *p += v; });
#endif
}
