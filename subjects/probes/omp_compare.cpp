// Exits with 0 if this compiler has `omp atomic compare capture` and gets its results right.
#include <cstdint>
#include <initializer_list>

template <class T>
bool works() {
  T cell = 5;
  T old = 0;
  bool right = true;
  for (const T expected : {T{4}, T{5}}) {
    const T desired = 7;
#pragma omp atomic compare capture
    {
      old = cell;
      if (cell == expected) {
        cell = desired;
      }
    }
    right = right && old == 5 && cell == (expected == 5 ? 7 : 5);
  }
  const auto low = static_cast<T>(-3);
  const T least = low < 7 ? low : 7;
#pragma omp atomic compare capture
  {
    old = cell;
    cell = low < cell ? low : cell;
  }
  right = right && old == 7 && cell == least;
  const T high = 9;
#pragma omp atomic compare capture
  {
    old = cell;
    cell = high > cell ? high : cell;
  }
  return right && old == least && cell == 9;
}

int main() {
  const bool right = works<std::int8_t>() && works<std::uint16_t>() && works<std::int32_t>() &&
                     works<std::uint64_t>() && works<float>() && works<double>();
  return right ? 0 : 1;
}
