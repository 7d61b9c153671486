// A lock whose fence is defined elsewhere.
#include "locked.hpp"

extern "C" void library_fence()
#ifdef LABEL
    asm("library_fence")
#endif
        ;

ATOMVERIFY_ADAPTER(ops) { list_locked<int, Fenced<library_fence>>(ops); }
