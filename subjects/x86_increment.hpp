#pragma once

namespace subjects {

template <class T>
void lock_inc(T* p) {
  if constexpr (sizeof(T) == 1) {
    asm volatile("lock incb %0" : "+m"(*p) : : "cc", "memory");
  } else if constexpr (sizeof(T) == 2) {
    asm volatile("lock incw %0" : "+m"(*p) : : "cc", "memory");
  } else if constexpr (sizeof(T) == 4) {
    asm volatile("lock incl %0" : "+m"(*p) : : "cc", "memory");
  } else {
    asm volatile("lock incq %0" : "+m"(*p) : : "cc", "memory");
  }
}

template <class T>
void prefetch_and_lock_inc(T* p) {
  asm volatile("prefetchw %0" : : "m"(*p));
  lock_inc(p);
}

}  // namespace subjects
