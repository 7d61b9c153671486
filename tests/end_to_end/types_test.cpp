#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

const std::string by_cas = R"(
#include <cstring>
template <class T, class Next> T update(T* p, Next next) {
  T old, desired;
  __atomic_load(p, &old, 0);
  do { desired = next(old); } while (!__atomic_compare_exchange(p, &old, &desired, true, 0, 0));
  return old;
}
// It cuts bits off instead of rounding.
struct Brain {
  unsigned short bits;
  Brain() = default;
  Brain(float x) { unsigned word; std::memcpy(&word, &x, 4); bits = word >> 16; }
  operator float() const { unsigned word = bits << 16; float x; std::memcpy(&x, &word, 4); return x; }
};
ATOMVERIFY_TYPE_AS(Brain, bf16);
)";

const std::string point = R"(
#include <mutex>
#include <utility>
struct Point { float x, y; int count; };
ATOMVERIFY_TYPE(Point, "Point", float, float, int);
std::mutex first, second;
inline Point moved(Point old, Point v) { return {old.x + v.x, old.y + v.y, old.count + 1}; }
)";

struct TypesWorkspace : Workspace {
  explicit TypesWorkspace(const std::string& adapter) {
    std::filesystem::copy(source_folder / "tests/types", path());
    std::filesystem::copy(path(adapter), path("adapter.cpp"));
  }

  /// The short time leaves exploration its first round, which the patience covers.
  [[nodiscard]] Run explore(const std::string& arguments) const {
    return verify(
        "--adapter adapter.cpp --engine sequential,explore --time 1ms --patience 10m "
        "--json - " +
        arguments);
  }
};

}  // namespace

TEST_CASE("f16, bf16 and u128 pass when they are right, alone and mixed", "[types]") {
  const Workspace workspace;
  workspace.write_adapter(R"(
    using Wide = atomverify::types<_Float16, Brain, unsigned __int128>;
    ops.add<Wide>([]<class T>(T* p, T v) { return update(p, [=](T old) -> T { return old + v; }); });
    ops.max<Wide>([]<class T>(T* p, T v) { return update(p, [=](T old) { return v > old ? v : old; }); });
    ops.exch<Wide>([]<class T>(T* p, T v) { return update(p, [=](T) { return v; }); });)",
                          by_cas);
  const Run run = workspace.gate("--case 3 --compiler g++ --flags -latomic");
  CAPTURE(run.out, run.err);
  CHECK(run.code == 0);
  CHECK(run.result().at("entries").at(1).at("type") == "bf16");
}

TEST_CASE("Faults on f16, bf16 and u128 are caught", "[types]") {
  const auto [listing, id] = GENERATE(table<std::string, std::string>({
      {"ops.max<_Float16>([](auto* p, auto v) { short bits; std::memcpy(&bits, &v, 2); "
       "update((short*)p, [=](short old) { return bits > old ? bits : old; }); });",
       "wrong-result:max"},
      {"ops.add<Brain>([](Brain* p, Brain v) { *p = *p + v; });", "not-atomic:add"},
      {"ops.add<unsigned __int128>([](auto* p, auto v) { auto* half = (unsigned long*)p; "
       "__atomic_fetch_add(half, v, 0); __atomic_fetch_add(half + 1, v >> 64, 0); });",
       "wrong-result:add"},
  }));
  const Workspace workspace;
  workspace.write_adapter(listing, by_cas);
  CHECK(workspace.gate("--compiler g++").ids() == std::vector{id});
}

TEST_CASE("An adapter's own type and operations are judged by their meanings", "[types]") {
  const std::string engines = GENERATE("sequential,stress", "explore");
  const Workspace workspace;
  workspace.write_adapter(R"(
    ops.define<Point>("move", [](Point* p, Point v) { std::scoped_lock lock(first); return std::exchange(*p, moved(*p, v)); }, moved);
    ops.exch<Point>([](Point* p, Point v) { std::scoped_lock lock(LOCK); return std::exchange(*p, v); });)",
                          point);
  CHECK(workspace.gate("-D LOCK=first --engine " + engines).code == 0);

  const Run run =
      workspace.gate("-D LOCK=second --types point --ops MOVE,exch --time 1s --engine " + engines);
  CAPTURE(engines, run.out, run.err);
  REQUIRE(run.ids() == std::vector<std::string>{"not-atomic:exch+move"});
  const Json finding = run.result().at("findings").at(0);
  CHECK(finding.at("summary") == "exch and move are not atomic with each other (Point)");
  CHECK_THAT(finding.at("proof"), Has("move({1.0, 1.0, 1})") && Has("No serial order"));
  workspace.write("report.json", run.out);
  CHECK(workspace.verify("replay report.json").code == 1);
}

TEST_CASE("A meaning that checks its domain gets edge values, and only those it accepts",
          "[types]") {
  const Workspace workspace;
  workspace.write_adapter(R"(
    ops.define<int>("divide", [](int* p, int v) { return update(p, [=](int old) { return old / v; }); },
                    [](int old, int v) { return v > 0 ? std::optional(old / v) : std::nullopt; });
    ops.define<unsigned>("add_saturated", [](unsigned* p, unsigned v) { return __atomic_fetch_add(p, v, 0); },
                         [](unsigned old, unsigned v) { return std::optional(old + v < v ? ~0U : old + v); });)",
                          "#include <optional>" + by_cas);
  CHECK(workspace.gate().ids() == std::vector<std::string>{"wrong-result:add_saturated"});
  CHECK_THAT(workspace.gate("--ops modulo").err,
             Has("unknown operation 'modulo'") && Has("divide"));
}

TEST_CASE("Bools, pointers and structs pass when they are right, and exploration sees them whole",
          "[types]") {
  const auto [adapter, options] = GENERATE(table<std::string, std::string>({
      {"locked.cpp", "--compiler g++"},
      {"locked.cpp", "--compiler clang++ --types gapped,point,node,line"},
      {"words.cpp", "--compiler g++ --flags -latomic"},
      {"device.cu", "--backend cuda-emulated"},
  }));
  const TypesWorkspace workspace(adapter);
  const Run run = workspace.gate("--case 3 " + options);
  CAPTURE(adapter, options, run.out, run.err);
  CHECK(run.code == 0);
  CHECK(run.result().at("not_covered").empty());
}

TEST_CASE("A bool, a pointer or a struct that is wrong alone gets a proof in its own terms",
          "[builds]") {
  const TypesWorkspace workspace("wrong-alone.cpp");
  const Run run = workspace.gate("--engine sequential");
  CHECK(run.ids().size() == 6);
  CHECK_THAT(run.proof("neighbour-damaged:store"),
             Has("and the bytes after it") && Has("{2.0, 2.0, 2} | 00 00 00 00"));
  CHECK_THAT(run.proof("wrong-result:exch"), Has("If it were right: final {"));
  CHECK_THAT(run.proof("wrong-result:cas"), Has("would return false"));
  CHECK_THAT(run.proof("wrong-result:sub"), Has("sub(1) -> 0x1000") && Has("final 0xffc"));
  CHECK_THAT(run.proof("wrong-result:add"), Has("add(true)") && Has("final 2"));
  CHECK_THAT(run.proof("crash:load"), Has("initial {") && Has("at address 64n + "));
  workspace.write("report.json", run.out);
  CHECK(workspace.verify("replay --json - report.json").ids() == run.ids());
}

TEST_CASE("A struct that is lost or torn shows with its fields", "[types]") {
  const TypesWorkspace workspace("locked.cpp");
  const Run explored = workspace.explore("-D STRAY --types point --ops store,move");
  CHECK_THAT(explored.proof("not-atomic:store+move"),
             Has("move({1.0, 1.0, 1})") && Has("write {") && Has("lock store_guard"));
  workspace.write("report.json", explored.out);
  CHECK(workspace.verify("replay report.json").code == 1);

  // A race is sure to show only a window as wide as its control's, so the store pauses halfway.
  workspace.write_adapter(R"(
    ops.load<Line>([](Line* p) { return *p; });
    ops.store<Line>([](Line* p, Line v) {
      static std::mutex mutex;
      const std::scoped_lock lock(mutex);
      volatile long* words = p->words;
      for (int i = 0; i < 8; ++i) {
        for (int read = 0; i == 4 && read < 2048; ++read) (void)words[0];
        words[i] = v.words[i];
      } });)",
                          "#include <mutex>\n#include \"structs.hpp\"");
  CHECK_THAT(workspace.gate("--engine stress").proof("not-atomic:load+store"), Has("load() -> {"));
}

TEST_CASE("Whether a CAS compares padding is a policy, and no fault", "[probe]") {
  const auto [retry, side, code] = GENERATE(
      table<std::string, std::string, int>({{"false", "compared", 1}, {"true", "ignored", 0}}));
  const Workspace workspace;
  workspace.write_adapter(R"(
    ops.cas<Gapped>([](Gapped* p, Gapped expected, Gapped desired) {
      Gapped seen = expected;
      while (!__atomic_compare_exchange(p, &seen, &desired, false, 0, 0)) {
        if (!RETRY || seen.tag != expected.tag || seen.count != expected.count) return false;
      }
      return true;
    });)",
                          R"(
    struct alignas(4) Gapped { signed char tag; short count; };
    ATOMVERIFY_TYPE(Gapped, "gapped", signed char, short);)");
  const std::string options = "--engine sequential,explore -D RETRY=" + retry;
  CHECK(workspace.gate(options).code == 0);
  CHECK(workspace.gate(options + " --require cas-padding=ignored").code == code);
  CHECK_THAT(workspace.verify("probe --adapter adapter.cpp -D RETRY=" + retry).out,
             Has("cas-padding") && Has(side));
}

TEST_CASE("A released report on structs replays", "[released]") {
  const Workspace workspace;
  for (const std::string file : {"structs.cpp", "structs.json"}) {
    std::filesystem::copy(source_folder / "tests/released/0.1.0" / file, workspace.path(file));
  }
  const Run run = workspace.verify("replay --json - structs.json");
  CAPTURE(run.err);
  CHECK(run.ids().size() == 3);
  CHECK_THAT(run.proof("not-atomic:move"), Has("move({1.0, 1.0, 1})"));
}

TEST_CASE("A type that cannot be described is refused by name", "[builds]") {
  const auto [preamble, listing, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"struct T { char c; int i; }; ATOMVERIFY_TYPE(T, \"t\", char, short);", "", "do not add up"},
      {"struct T { char c; int i; }; ATOMVERIFY_TYPE(T, \"t\", int, char);", "", "not the members"},
      {"struct T { char c; int i; }; ATOMVERIFY_TYPE(T, \"t\", int, int);", "", "not the members"},
      {"struct T { double d; float f, g; }; ATOMVERIFY_TYPE(T, \"t\", double, float);", "",
       "not the members"},
      {"struct T { char x[65]; }; ATOMVERIFY_TYPE(T, \"t\", char[65]);", "", "up to 64 bytes"},
      {"struct T { long double x; }; ATOMVERIFY_TYPE(T, \"t\", long double);", "",
       "each field must"},
      {"", "ops.mul<int*>([](auto*, auto) {});", "a pointer takes"},
      {point, "ops.add<Point>([](auto* p, auto) { return *p; });", "ops.define"},
  }));
  const Workspace workspace;
  workspace.write_adapter(listing, preamble);
  const Run run = workspace.gate();
  CHECK(run.code == 2);
  CHECK_THAT(run.err, Has(cause));
}

}  // namespace atomverify::testing
