#include "system/verdict.hpp"

#include <initializer_list>

namespace atomverify {

Verdict worse(Verdict left, Verdict right) {
  for (const Verdict verdict :
       {Verdict::violation, Verdict::error, Verdict::unavailable, Verdict::inconclusive}) {
    if (left == verdict || right == verdict) {
      return verdict;
    }
  }
  return Verdict::pass;
}

}  // namespace atomverify
