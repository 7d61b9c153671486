#include <atomverify/catch2.hpp>

using namespace atomverify::gate;

TEST_CASE("each operation is atomic with itself") {
  REQUIRE_CONTRACT(Module{MYLIB_MODULE}, Case::two);
}

// The tag hides it. Run `contract_test [known-fault]` to see how a failure reads.
TEST_CASE("the operations are atomic with each other", "[.known-fault]") {
  REQUIRE_CONTRACT(Module{MYLIB_MODULE}, Case::four);
}
