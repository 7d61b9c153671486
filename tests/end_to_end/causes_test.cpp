// What a reader gets: one cause for many findings, a hint at a slip in the adapter, a short pass,
// and the library's own messages once.

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing::causes {
namespace {

const std::string guards = R"(
#include <algorithm>
#include <mutex>
#include <utility>
template <class T, class F> T plain(T* p, F f) { const T old = *p; *p = f(old); return old; }
template <int which> std::mutex mutex;
template <class T, class F> T locked(T* p, F f) { std::lock_guard l(mutex<0>); return plain(p, f); }
static int flag;
template <class T, class F> T spun(T* p, F f) {
  while (__atomic_exchange_n(&flag, 1, __ATOMIC_ACQUIRE)) {}
  const T old = plain(p, f);
  #ifdef UNORDERED
  __atomic_store_n(&flag, 0, __ATOMIC_RELAXED);
#else
  __atomic_store_n(&flag, 0, __ATOMIC_RELEASE);
#endif
  return old;
}
template <class T, class F> T stepwise(T* p, F f) {
  const T old = __atomic_load_n(p, 5);
  __atomic_store_n(p, f(old), 5);
  return old;
}
#define ADD(how, ...) ops.add<__VA_ARGS__>([](auto* p, auto v) { return how(p, [=](auto o) { return o + v; }); });
#define MIN(how) ops.min<int>([](int* p, int v) { return how(p, [=](int o) { return std::min(o, v); }); });
#define MAX(how) ops.max<int>([](int* p, int v) { return how(p, [=](int o) { return std::max(o, v); }); });
#define NATIVE(op, builtin, ...) ops.op<__VA_ARGS__>([](auto* p, auto v) { return builtin(p, v, 5); });
)";

const std::string three_guards =
    "NATIVE(add, __atomic_fetch_add, int) NATIVE(exch, __atomic_exchange_n, int) "
    "MIN(locked) MAX(spun)";

const std::string explored = "--adapter adapter.cpp --engine sequential,explore --time 1ms ";

}  // namespace

TEST_CASE("Findings with one cause are told as one", "[causes]") {
  const auto [listing, options, findings, start, end] =
      GENERATE(table<std::string, std::string, std::size_t, std::string, std::string>({
          {three_guards, "", 5,
           "add and exch use hardware atomics; min takes the lock at adapter.cpp:8",
           "; max takes the lock at adapter.cpp:11 (flag)"},
          {"ADD(plain, int) MIN(plain)", "", 2, "add and min use plain accesses and no lock", ":6"},
          {"ADD(spun, int) MIN(spun)", "-D UNORDERED", 2, "add and min take the lock",
           "does not order their accesses"},
          {"ADD(stepwise, int) MAX(stepwise)", "", 2, "add and max take several atomic steps",
           "between them"},
          {"NATIVE(add, __atomic_fetch_add, unsigned) ADD(spun, unsigned char) "
           "NATIVE(bit_xor, __atomic_fetch_xor, unsigned) ops.bit_xor<unsigned char>("
           "[](auto* p, auto v) { return spun(p, [=](auto o) { return o ^ v; }); });",
           "--case 1", 2, "calls on u32 use hardware atomics; calls on u8 take the lock", "(flag)"},
          {"NATIVE(add, __atomic_add_fetch, int) NATIVE(sub, __atomic_sub_fetch, int)", "", 2,
           "add and sub return the new value", "old one"},
          {"NATIVE(add, __atomic_fetch_add, int) NATIVE(sub, __atomic_fetch_sub, int) "
           "NATIVE(add, __atomic_fetch_or, short) NATIVE(sub, __atomic_fetch_or, short)",
           "", 2, "something in the code for i16", "shows these"},
      }));
  const Workspace workspace;
  workspace.write_adapter(listing, guards);
  const Run run = workspace.verify(explored + options + " --json r.json");
  CAPTURE(listing, run.out, run.err);
  const Json result = workspace.json("r.json").at("results").at(0);
  REQUIRE(result.at("causes").size() == 1);
  const std::string summary = result.at("causes").at(0).at("summary");
  CHECK(summary.starts_with(start));
  CHECK(summary.ends_with(end));
  CHECK(result.at("causes").at(0).at("findings").size() == findings);
  CHECK(occurrences(run.out, "Again: ") == 1);
  CHECK_THAT(run.out, Has("\nCause: " + summary) && Has("findings with 1 cause"));
}

TEST_CASE("Unrelated faults keep their own causes, and ids still tolerate single findings",
          "[causes]") {
  const Workspace workspace;
  workspace.write_adapter(three_guards + " NATIVE(sub, __atomic_sub_fetch, int)", guards);
  const Json all = workspace.verify(explored + "--json -").result();
  CHECK(all.at("causes").size() == 2);
  CHECK(occurrences(workspace.verify(explored + "--all-findings").out, "Again: ") ==
        all.at("findings").size());
  const Run on_github = workspace.verify(explored, "env GITHUB_ACTIONS=true");
  CHECK(occurrences(on_github.out + on_github.err, "::error") == 2);

  workspace.write("known.toml", "[[finding]]\nid = 'not-atomic:add+min'\nreason = 'known'\n");
  const Run run = workspace.verify(explored + "--ops add,exch,min --expect known.toml");
  CHECK_THAT(run.out, Has("EXPECTED  not-atomic:add+min") &&
                          Has("Cause: exch uses hardware atomics; min takes"));
}

TEST_CASE("A wrong result that another listing would explain says so, and no other does",
          "[causes]") {
  const auto [listing, hint] = GENERATE(table<std::string, std::string>({
      {"NATIVE(add, __atomic_add_fetch, int)", "put atomverify::returns_new"},
      {"ops.add<int>([](int* p, int v) { return __atomic_fetch_add(p, v, 5); }, "
       "atomverify::returns_new);",
       "take atomverify::returns_new away"},
      {"ops.inc<unsigned>([](auto* p) { return locked(p, [](auto o) { return o >= 100 ? 0 : o + 1; "
       "}); });",
       "wraps at 100"},
      {"ops.dec<unsigned>([](auto* p) { return locked(p, [](auto o) { return o - 1 >= 9 ? 9 : o - "
       "1; }); });",
       "list it as ops.dec_wrap"},
      {"ops.inc_wrap<unsigned>([](auto* p, auto) { return __atomic_fetch_add(p, 1, 5); });",
       "list it as ops.inc."},
      {"ops.cas<int>([](int* p, int e, int d) { return __sync_val_compare_and_swap(p, d, e); });",
       "operands are swapped"},
      // Its smallest witness fits `returns_new`, but others do not.
      {"ops.add<int>([](int* p, int v) { __atomic_fetch_add(p, v, 5); return v; });", ""},
      {"ops.dec<unsigned>([](auto* p) { return __atomic_fetch_add(p, 1, 5); });", ""},
  }));
  const Workspace workspace;
  workspace.write_adapter(listing, guards);
  const Run run = workspace.verify("--adapter adapter.cpp --engine sequential");
  CAPTURE(listing, run.out, run.err);
  CHECK(run.code == 1);
  CHECK_THAT(run.out, Has(hint));
  CHECK(occurrences(run.out, "Every call that was tried is right") == (hint.empty() ? 0 : 1));
}

TEST_CASE("What a library prints at start-up is shown once, and is no workflow command",
          "[causes]") {
  const Workspace workspace;
  workspace.write_adapter(three_guards, guards + R"(
#include <cstdio>
#include <unistd.h>
ATOMVERIFY_SETUP { std::printf("library 2.1 in process %d\n", getpid()); std::fputs("::error::boo", stderr); std::fputs("\n", stderr); })");
  const Run run = workspace.verify(explored, "env GITHUB_ACTIONS=true");
  CAPTURE(run.err);
  CHECK(occurrences(run.err, "library 2.1 in process") == 1);
  CHECK(occurrences(run.err, "boo") == 1);
  CHECK_THAT(run.err, !Has("::error::boo"));
}

}  // namespace atomverify::testing::causes
