// Compiles only with all of its own settings, and none of the gate's.
#include <settings.hpp>

#if !defined(FROM_FOLDER) || !defined(FROM_OPTIONS) || !defined(FROM_FLAGS) ||          \
    !defined(FROM_VARIABLE) || !defined(FROM_CONFIGURATION) || !defined(FROM_HEADER) || \
    !defined(FROM_LATER)
#error "a setting of the library is missing"
#endif
#if defined(OF_THE_GATE) || __has_include(<of_the_gate.hpp>)
#error "a setting of the gate's folder has leaked"
#endif

int settings_add(int* p, int v) { return __atomic_fetch_add(p, v, __ATOMIC_RELAXED); }
