#include <set>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

struct Started {
  Run init;
  std::string adapter;
  /// Of the command that init printed, on one thread.
  Run gate;

  /// Such as "add i32 old".
  [[nodiscard]] std::set<std::string> entries() const {
    std::set<std::string> texts;
    const Json listed = gate.result().at("entries");
    for (const Json& entry : listed) {
      texts.insert(entry.at("operation").get<std::string>() + " " +
                   entry.at("type").get<std::string>() + " " +
                   entry.at("returns").get<std::string>());
    }
    return texts;
  }
};

Started start_from(const Workspace& workspace, const std::string& arguments) {
  Started started{workspace.verify("init " + arguments), read_file(workspace.path("adapter.cpp"))};
  CAPTURE(started.init.err);
  REQUIRE(started.init.code == 0);
  const std::string& out = started.init.out;
  const std::size_t command = out.rfind("--adapter");
  started.gate = workspace.verify("--engine sequential --json - " +
                                  out.substr(command, out.size() - command - 1));
  return started;
}

using Texts = std::set<std::string>;

}  // namespace

TEST_CASE("init reads each convention as it is meant", "[init]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const Workspace workspace;
  workspace.write("include/lib/config.hpp", "#define WIDE long\r\n");
  workspace.write("include/lib/parts.hpp", R"(#include <lib/config.hpp>
    #define MAKE(name, T) inline T atomic_##name(T& c, T v) { return __atomic_##name(&c, v, 0); }
    namespace lib { MAKE(sub_fetch, WIDE) }
    #if 0
    int atomic_fetch_or(int*, int);
    #endif)");
  workspace.write("include/lib/all.hpp", R"(#include "parts.hpp"
    namespace lib {
    enum class Order { relaxed, acquire, seq_cst };
    struct serial_policy {};
    struct default_policy {};
    struct atomic_cell { unsigned short value; };
    template <class Policy> int atomic_max(int* p, int v) { return *p < v ? (*p ^= v, v ^= *p, *p ^= v, v) : *p; }
    inline int atomic_add(int* p, int v, Order o) { return __atomic_add_fetch(p, v, o == Order::seq_cst ? 5 : 0); }
    inline unsigned atomic_inc(unsigned* p, unsigned top) { unsigned old = *p; *p = old >= top ? 0 : old + 1; return old; }
    inline unsigned atomic_dec(unsigned* p, unsigned by) { return __atomic_fetch_sub(p, by, 0); }
    inline int atomic_cas(int* p, int desired, int expected) { return __sync_bool_compare_and_swap(p, expected, desired); }
    inline bool atomic_cas(long* p, long* old, long v) { return __atomic_compare_exchange_n(p, old, v, false, 0, 0); }
    inline unsigned short atomic_set(atomic_cell* c, unsigned short v) { return __atomic_exchange_n(&c->value, v, 0); }
    template <class T> requires std::is_same_v<T, int> || (sizeof(T) > 8)
    void atomic_xor(T v, T* p, int order) { __atomic_fetch_xor(p, v, order); }
    inline int atomic_dec(unsigned long* p) { return (int)__atomic_sub_fetch(p, 1, 0); }
    inline long atomic_and(long* p, int narrow) { return __atomic_fetch_and(p, narrow, 0); }
    template <class T, typename std::enable_if_t<sizeof(T) >= 4 && sizeof(T) < 16, T>* = nullptr>
    T atomic_load(const T* p) { static_assert(sizeof(T) == 8 && T(0.5) != 0); return *p; }
    template <class T> T exchange(T& a, T b) { T old = a; a = b; return old; }
    namespace locked { inline int atomic_add(int* p, int v) { return (*p += v) - v; } }
    })");
  const Started started = start_from(workspace, "include/lib/all.hpp --compiler " + compiler);
  CAPTURE(compiler, started.adapter, started.gate.err);
  REQUIRE(started.gate.code == 0);
  CHECK(started.entries() == Texts{"sub i64 new", "max i32 old", "add i32 new", "inc_wrap u32 old",
                                   "sub u32 old", "cas i32 bool", "cas i64 cas_result",
                                   "exch u16 old", "bit_xor i32 void", "load f64 old",
                                   "dec u64 void"});
  CHECK_THAT(started.adapter, Has("<lib::default_policy>") && Has("lib::Order::seq_cst") &&
                                  Has("atomic_xor(v, p, __ATOMIC_SEQ_CST)"));
  CHECK_THAT(started.init.out, Has("lib::locked::atomic_add") && Has("lib::exchange") &&
                                   Has("lib::atomic_and") && Has("returns the new value") &&
                                   Has("desired value before"));
}

TEST_CASE("init neither lists a function that disagrees nor hides it", "[init]") {
  const Workspace workspace;
  workspace.write("lib.hpp", R"(
    inline int atomic_min(int* p, int v) { int old = *p; *p = v > old ? v : old; return old; }
    inline int atomic_fetch_sub(int* p, int v) { __atomic_fetch_sub(p, v, 0); return 42; }
    inline int atomic_fetch_or(int*, int) { __builtin_trap(); }
    inline int atomic_fetch_xor(volatile int* p, int) { while (*p != 1000) {} return 0; }
    inline long atomic_max(long* p, long v) { long old = *p; *p = 0UL + v > 0UL + old ? v : old; return old; }
    int atomic_fetch_and(int*, int);
    int atomic_fetch_add(void*, int);)");
  const Started started = start_from(workspace, "lib.hpp");
  CAPTURE(started.adapter, started.gate.err);
  CHECK_THAT(started.init.out, Has("min(5) left 12, not 5") && Has("returned 42") &&
                                   Has("it crashed") && Has("it hung") &&
                                   Has("atomic_fetch_add: it takes no pointer") &&
                                   Has("atomic_fetch_and: it needs a definition"));
  CHECK_THAT(started.adapter, Has("// ops.min<int>("));
  CHECK(started.entries() == Texts{"sub i32 void", "max i64 old"});
  // A fault that small values do not show is the gate's to find.
  CHECK(started.gate.ids() == std::vector<std::string>{"wrong-result:max"});
}

TEST_CASE("init finds the types and the shape of a macro", "[init]") {
  const Workspace workspace;
  workspace.write("lib.h", R"(
    #define ATOMIC_ADD(p, v) __sync_fetch_and_add((int*)(p), (int)(v))
    #define ATOMIC_OR_64(cell, v) do { __sync_fetch_and_or(&(cell), v); } while (0))");
  const Started started = start_from(workspace, "lib.h");
  CAPTURE(started.adapter, started.gate.err);
  REQUIRE(started.gate.code == 0);
  CHECK(started.entries() ==
        Texts{"add i32 old", "add u32 old", "bit_or i64 void", "bit_or u64 void"});
}

TEST_CASE("init takes C headers", "[init]") {
  const Workspace workspace;
  SECTION("with or without their source") {
    const bool has_source = GENERATE(true, false);
    for (const char* file : {"counter.h", "counter.c"}) {
      workspace.write(file, read_file(source_folder / "examples/c-and-fortran" / file));
    }
    const Started started =
        start_from(workspace, has_source ? "counter.h --source counter.c" : "counter.h");
    CHECK(started.gate.code == (has_source ? 0 : 2));
    const Run run = workspace.gate("--engine sequential --source counter.c");
    REQUIRE(run.code == 0);
    CHECK(run.result().at("entries").at(1).at("returns") == (has_source ? "old" : "void"));
  }
  SECTION("in C11") {
    const std::string cell = GENERATE("atomic_int", "_Atomic int");
    workspace.write("lib.h", "#include <stdatomic.h>\nstatic inline int lib_fetch_add(" + cell +
                                 "* restrict p, int v) { return atomic_fetch_add(p, v); }");
    const Started started = start_from(workspace, "lib.h");
    CAPTURE(started.adapter, started.gate.err);
    REQUIRE(started.gate.code == 0);
    CHECK(started.entries() == Texts{"add i32 old"});
  }
}

TEST_CASE("init tries device code under emulation", "[init]") {
  const Workspace workspace;
  workspace.write("lib.cuh", R"(#include <cooperative_groups.h>
    __device__ inline unsigned atomicIncrement(unsigned* p) {
      auto group = cooperative_groups::coalesced_threads();
      return group.shfl(atomicAdd(p, group.size()), 0) + group.thread_rank();
    }
    __device__ inline int atomicMul(int* p, int v) {
      asm volatile("atom.exch.b32 %0, [%1], %0;" : "+r"(v) : "l"(p));
      return v;
    })");
  const Started started = start_from(workspace, "lib.cuh");
  CAPTURE(started.adapter, started.gate.err);
  CHECK_THAT(started.init.out,
             Has("--backend cuda-emulated") && Has("atomicMul: emulation cannot"));
  REQUIRE(started.gate.code == 0);
  CHECK(started.entries() == Texts{"inc u32 old"});
}

TEST_CASE("init writes nothing for a header that does not compile", "[init]") {
  const Workspace workspace;
  workspace.write("types.hpp", "using cell = int;");
  workspace.write("lib.hpp",
                  "inline cell fetch_add(cell* p, cell v) { return __atomic_fetch_add(p, v, 0); }");
  const Run run = workspace.verify("init lib.hpp");
  CHECK(run.code == 2);
  CHECK_THAT(run.err, Has("lib.hpp does not compile") && Has("Not declared: cell"));
  CHECK_FALSE(std::filesystem::exists(workspace.path("adapter.cpp")));

  CHECK_THAT(workspace.verify("init absent.hpp").err, Has("absent.hpp"));
  workspace.write("huge.hpp", std::string(65 << 20, ' '));
  CHECK_THAT(workspace.verify("init huge.hpp").err, Has("huge.hpp") && Has("MiB"));

  workspace.write("tests/README", "");
  REQUIRE(workspace.verify("init types.hpp lib.hpp -o tests/a.cpp").code == 0);
  CHECK(workspace.verify("--adapter tests/a.cpp --engine sequential").code == 0);
}

}  // namespace atomverify::testing
