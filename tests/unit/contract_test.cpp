#include "support/catch.hpp"
#include "support/scenarios.hpp"

namespace atomverify::testing {
namespace {

std::string binding_cases(const Entry& first, const Entry& second) {
  std::string numbers;
  for (const Case contract : all_of<Case>()) {
    numbers += binds(contract, first, second) ? name_of(contract) : "";
  }
  return numbers;
}

}  // namespace

TEST_CASE("The cases form a lattice") {
  CHECK(binding_cases(entry(add, i32), entry(add, i32, Form::nothing)) == "1234");
  CHECK(binding_cases(entry(add, i32), entry(max, i32)) == "34");
  CHECK(binding_cases(entry(add, i32), entry(add, f32)) == "13");
  CHECK(binding_cases(entry(add, i32), entry(max, i64)) == "3");
}

TEST_CASE("The same type means the same C++ type") {
  Entry long_long = entry(add, i64);
  long_long.cxx_type = "long long";
  CHECK(binding_cases(entry(add, i64), long_long) == "13");
}

TEST_CASE("No case binds loads and stores of mixed size") {
  CHECK(binding_cases(entry(load, i32), entry(add, i64)).empty());
  CHECK(binding_cases(entry(store, i32), entry(store, i64)).empty());
  CHECK(binding_cases(entry(load, i32), entry(add, f32)) == "3");
}

TEST_CASE("Mixed sizes race at every relative offset, and every entry beside a neighbour") {
  const Entries entries{entry(add, u16), entry(add, u64)};
  std::vector<int> offsets;
  int beside_bystander = 0;
  for (const Pair& pair : pairs_to_cover(entries, EntrySet{0, 1}, Case::types_mixed)) {
    beside_bystander += pair.second == bystander ? 1 : 0;
    if (pair.weakest == Case::types_mixed) {
      offsets.push_back(pair.offset);
    }
  }
  CHECK(offsets == std::vector{0, 2, 4, 6});
  CHECK(beside_bystander == 2);
}

}  // namespace atomverify::testing
