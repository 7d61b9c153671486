#pragma once

/// A lambda of `(p, v)` that runs `statement` under `omp atomic capture` and returns the old value.
#define OMP_UPDATE(statement)       \
  [](auto* p, auto v) {             \
    decltype(v) old;                \
    _Pragma("omp atomic capture") { \
      old = *p;                     \
      statement;                    \
    }                               \
    return old;                     \
  }
