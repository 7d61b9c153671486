#include <atomverify/catch2.hpp>

using namespace atomverify::gate;

namespace {

Options by_exploring() {
  Options options;
  options.time = std::chrono::milliseconds(500);
  options.arguments = {"--engine", "explore", "--ops", "add", "--types", "i32"};
  return options;
}

bool says(const Result& result, const char* text) {
  return result.report.find(text) != std::string::npos;
}

}  // namespace

TEST_CASE("a correct built-in subject passes") {
  CHECK_CONTRACT(Builtin{"omp-atomic"}, Case::four, by_exploring());
}

TEST_CASE("a faulty adapter gives its witness") {
  const Result result = check(Adapter{HERE "/adapter.cpp"}, Case::two, by_exploring());
  CHECK(result.verdict == Verdict::violation);
  CHECK_FALSE(result);
  CHECK(says(result, "No serial order"));
}

TEST_CASE("an adapter gets its definitions") {
  const Result result = check(Adapter{HERE "/adapter.cpp", {}, {"FETCH_ADD=nowhere_defined"}});
  CHECK(result.verdict == Verdict::error);
  CHECK(says(result, "nowhere_defined"));
}

TEST_CASE("no shell reads the arguments") {
  const Result result = check(Module{"$HOME; two words.so"});
  CHECK(result.verdict == Verdict::error);
  CHECK(says(result, "$HOME; two words.so"));
}

TEST_CASE("a missing program is an error") {
  Options options;
  options.program = HERE "/no-such-program";
  const Result result = check(Builtin{"omp-atomic"}, Case::four, options);
  CHECK(result.verdict == Verdict::error);
  CHECK(says(result, "cannot run"));
}
