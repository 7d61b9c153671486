// Claimed orders, as users write them.

#include <fmt/format.h>

#include <set>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

using Catch::Matchers::Equals;
using IdSet = std::set<std::string>;

const std::string by_exploration = " --engine explore --time 1ms --patience 10m --json - ";

struct OrdersWorkspace : Workspace {
  OrdersWorkspace() { std::filesystem::copy(source_folder / "tests/orders", path()); }

  [[nodiscard]] Run weakened(const std::string& condition, const std::string& more = "") const {
    return verify("--adapter library.cpp -D 'WEAKEN=" + condition + "'" + by_exploration + more);
  }
};

/// "OPERATION CLAIM: STATE KEEPS", a line for each.
std::string orders_of(const Run& run) {
  std::string text;
  const Json result = run.result();
  for (const Json& each : result.at("orders")) {
    text += each.at("entry").at("operation").get<std::string>() + ' ' +
            each.at("entry").value("order", "relaxed") + ": " +
            each.at("state").get<std::string>() + ' ' + each.value("keeps", "-") +
            (each.contains("relaxed_if_unchanged") ? " if it writes\n" : "\n");
  }
  return text;
}

std::string store_claiming(const std::string& claim, const std::string& given) {
  return "ops.store<int>([](int* p, int v) { __atomic_store_n(p, v, __ATOMIC_" + given +
         "); }, atomverify::" + claim + ");";
}

std::string load_claiming(const std::string& claim, const std::string& given) {
  return "ops.load<int>([](int* p) { return __atomic_load_n(p, __ATOMIC_" + given +
         "); }, atomverify::" + claim + ");";
}

}  // namespace

TEST_CASE("Every order of a right library holds, and adds no pairs", "[orders]") {
  const OrdersWorkspace workspace;
  const Run run = workspace.verify("--adapter library.cpp --case 3 --time 300ms --json -");
  REQUIRE(run.code == 0);
  const Json result = run.result();
  CHECK(result.at("orders").size() == 2 * (2 + 2 + 4) + 4 + 4 + 4);
  CHECK_THAT(orders_of(run), !Has("not-covered") && !Has("partly"));
  CHECK_THAT(run.out, Has("kept as claimed: "));

  std::string unmarked = read_file(workspace.path("library.cpp"));
  const std::string marker = "using atomverify::every_order;";
  workspace.write("library.cpp", unmarked.replace(unmarked.find(marker), marker.size(),
                                                  "auto every_order = atomverify::relaxed;"));
  const Run plain = workspace.verify("--adapter library.cpp --case 3 --time 300ms --json -");
  CHECK(plain.result().at("cases").at(0).at("pairs").at("total") ==
        result.at("cases").at(0).at("pairs").at("total"));
  CHECK_FALSE(plain.result().contains("orders"));

  const Run example =
      workspace.verify("--adapter " + in_source("examples/memory-orders.cpp") + by_exploration);
  CHECK(example.code == 0);
  CHECK_THAT(orders_of(example), !Has("not-covered") && !Has("partly"));
}

TEST_CASE("Each dropped order is blamed on the call that drops it", "[orders]") {
  const OrdersWorkspace workspace;
  CHECK(workspace
            .weakened("(call == store && order == release) || "
                      "(call == load && order == seq_cst) || "
                      "(call == fence && order == acquire)")
            .id_set() ==
        IdSet{"weak-order:store:release", "weak-order:load:seq_cst", "weak-order:fence:acquire"});
  CHECK(workspace
            .weakened("(call == store && order == seq_cst) || "
                      "(call == load && order == acquire) || "
                      "(call == fence && order == seq_cst) || "
                      "(call == add && order == seq_cst)",
                      "--compiler clang++")
            .id_set() == IdSet{"weak-order:store:seq_cst", "weak-order:load:acquire",
                               "weak-order:fence:seq_cst", "weak-order:add:seq_cst"});

  const Run unchanged =
      workspace.weakened("(call == failed_cas || call == unchanged_maximum) && order == acquire");
  CHECK(unchanged.id_set() == IdSet{"weak-order:cas:acquire", "weak-order:cas:acq_rel",
                                    "weak-order:max:acquire", "weak-order:max:acq_rel"});
  CHECK_THAT(unchanged.out, Has("does not acquire when it leaves the cell as it is"));
}

TEST_CASE("A weak order replays, shards, merges and can be expected", "[orders]") {
  const Workspace workspace;
  const std::string load = load_claiming("acquire", "SEQ_CST");
  workspace.write_adapter(store_claiming("release", "RELAXED") + load);
  const std::string gate = "--adapter adapter.cpp" + by_exploration;
  const Run run = workspace.verify(gate + "--case 2");
  REQUIRE(run.ids() == std::vector<std::string>{"weak-order:store:release"});
  const Json finding = run.result().at("findings").at(0);
  CHECK(finding.at("breaks").size() == 4);
  CHECK_THAT(finding.at("proof"), Has("store(flag, 1, release)") && Has("plain_load(data) -> 0") &&
                                      Has("coherence axiom") && Has("rests on the memory model"));
  CHECK_THAT(orders_of(run), Has("store release: broken"));
  workspace.write("weak.json", run.out);
  CHECK(workspace.verify("replay weak.json").code == 1);
  CHECK(workspace.verify(gate + "--write-expect known.toml").ids() == run.ids());
  CHECK(workspace.verify(gate + "--expect known.toml").code == 0);
  for (const std::string shard : {"1", "2"}) {
    workspace.write(shard + ".json",
                    workspace.verify(fmt::format("{}--shard {}/2", gate, shard)).out);
  }
  const Run merged = workspace.verify("merge 1.json 2.json --json - --junit merged.xml");
  CHECK(merged.ids() == run.ids());
  CHECK(merged.result().at("orders").size() == 2);
  CHECK_THAT(read_file(workspace.path("merged.xml")), Has("weak-order:store:release"));

  workspace.write_adapter(store_claiming("release", "RELEASE") + load);
  CHECK(workspace.verify("replay weak.json").code == 0);
  const Run mended = workspace.verify(gate + "--case 2 --expect known.toml");
  CHECK(mended.result().at("gone").size() == 1);
  workspace.write("mended.json", mended.out);
  CHECK_THAT(workspace.verify("diff weak.json mended.json").out,
             Has("weak-order:store:release: found -> not found"));
  const Run blind = workspace.verify(gate + "--expect known.toml --memory-model sc");
  CHECK_FALSE(blind.result().contains("gone"));
  CHECK_THAT(orders_of(blind), Has("store release: not-covered"));
}

TEST_CASE("A claim that cannot be tested is named", "[orders]") {
  const Workspace workspace;
  workspace.write_adapter(store_claiming("release", "RELAXED") + R"(
    ops.add<long>([](long* p, long v) { return __sync_fetch_and_add(p, v); }, atomverify::seq_cst);
  )");
  const Run lone = workspace.verify("--adapter adapter.cpp" + by_exploration);
  CHECK(lone.code == 3);
  CHECK_THAT(lone.result().at("reasons").at(0),
             Has("store (i32) as release") && Has("acquire load"));
  const Run partly = workspace.verify("--adapter adapter.cpp --ops add" + by_exploration);
  CHECK(partly.code == 0);
  CHECK_THAT(orders_of(partly), Equals("add seq_cst: partly-held acq_rel\n"));
  CHECK_THAT(workspace.verify("--adapter adapter.cpp --engine sequential").out,
             Has("not covered") && Has("takes explore or stress"));
}

TEST_CASE("An adapter may hold only a fence", "[orders]") {
  const Workspace workspace;
  workspace.write_adapter(
      "ops.fence([] { __atomic_thread_fence(__ATOMIC_ACQ_REL); }, atomverify::seq_cst);");
  const Run run = workspace.gate();
  CHECK(run.ids() == std::vector<std::string>{"weak-order:fence:seq_cst"});
  workspace.write("weak.json", run.out);
  CHECK(workspace.verify("replay weak.json").code == 1);
}

TEST_CASE("A path that one order takes must be atomic too", "[orders]") {
  const Workspace workspace;
  workspace.write_adapter(R"(ops.add<int>([](int* p, int v, auto order) {
    if (order() != std::memory_order_acquire) return __atomic_fetch_add(p, v, __ATOMIC_SEQ_CST);
    const int old = __atomic_load_n(p, __ATOMIC_SEQ_CST);
    __atomic_store_n(p, old + v, __ATOMIC_SEQ_CST);
    return old;
  }, atomverify::every_order);)");
  CHECK(workspace.verify("--adapter adapter.cpp" + by_exploration).ids() ==
        std::vector<std::string>{"not-atomic:add"});
}

#ifdef __x86_64__
TEST_CASE("Races find what assembly hides from exploration", "[orders]") {
  const Workspace workspace;
  workspace.write_adapter(load_claiming("seq_cst", "SEQ_CST") + R"(
    ops.store<int>([](int* p, int v) { asm volatile(STORE : "+m"(*p), "+r"(v) : : "memory"); },
                   atomverify::seq_cst);)");
  const std::string gate = "--adapter adapter.cpp --time 800ms --json - ";
  const Run weak = workspace.verify(gate + join_words({"-DSTORE=\"movl %1, %0\""}));
  REQUIRE(weak.ids() == std::vector<std::string>{"weak-order:store:seq_cst"});
  CHECK(weak.result().at("findings").at(0).at("engine") == "stress");
  workspace.write("weak.json", weak.out);
  CHECK(workspace.verify("replay weak.json").code == 1);

  // No x86 lets a message overtake its data, so that much stays unseen.
  const Run right = workspace.verify(gate + join_words({"-DSTORE=\"xchgl %1, %0\""}));
  CHECK(right.code == 0);
  CHECK_THAT(right.out, Has("not covered: ") && Has("did not reorder"));
}
#endif

TEST_CASE("An order that cannot be claimed does not build", "[orders]") {
  const Workspace workspace;
  for (const auto& [listing, cause] :
       {std::pair(store_claiming("acquire", "RELAXED"), "a store cannot be acquire"),
        {load_claiming("acq_rel", "RELAXED"), "a load cannot be acq_rel"},
        {load_claiming("acquire | atomverify::seq_cst", "RELAXED"), "two orders at once"}}) {
    workspace.write_adapter(listing);
    const Run run = workspace.verify("--adapter adapter.cpp --engine sequential");
    CHECK(run.code == 2);
    CHECK_THAT(run.err, Has("adapter.cpp:3") && Has(cause));
  }
}

TEST_CASE("The probe tells the order that each operation keeps", "[orders]") {
  const Workspace workspace;
  workspace.write_adapter(R"(
    ops.store<int>([](int* p, int v) { __atomic_store_n(p, v, __ATOMIC_RELEASE); });
    ops.load<int>([](int* p) { return __atomic_load_n(p, __ATOMIC_SEQ_CST); });
    ops.add<int>([](int* p, int v) { return __sync_fetch_and_add(p, v); });
    ops.sub<int>([](int* p, int v) { return __atomic_fetch_sub(p, v, 0); }, atomverify::release);
    ops.exch<int>([](int* p, int v) { return __atomic_exchange_n(p, v, __ATOMIC_ACQUIRE); });
    ops.cas<int>([](int* p, int e, int d) {
      __atomic_compare_exchange_n(p, &e, d, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
      return e;
    });
    ops.add<long>([](long* p, long v) { std::scoped_lock lock(m); return (*p += v) - v; });
    ops.load<long>([](long* p) { std::scoped_lock lock(m); return *p; });
    ops.fence([] { __atomic_thread_fence(__ATOMIC_ACQ_REL); });
    ops.inc<int>([](int* p) { asm volatile("nop" ::: "memory"); return __atomic_fetch_add(p, 1, 0); });
  )",
                          "#include <mutex>\nstd::mutex m;");
  const Run run = workspace.verify("probe --adapter adapter.cpp --json -");
  CHECK(run.code == 0);
  CHECK_THAT(orders_of(run), Equals("store relaxed: probed release\n"
                                    "load relaxed: probed seq_cst\n"
                                    "add relaxed: probed seq_cst\n"
                                    "sub release: probed relaxed\n"
                                    "exch relaxed: probed acquire\n"
                                    "cas relaxed: probed acq_rel if it writes\n"
                                    "add relaxed: probed seq_cst\n"
                                    "load relaxed: probed seq_cst\n"
                                    "fence relaxed: probed acq_rel\n"
                                    "inc relaxed: not-covered -\n"));
}

TEST_CASE("An OpenCL adapter claims orders too", "[opencl]") {
  const Workspace workspace;
  const auto gate = [&](const std::string& claim) {
    workspace.write("adapter.cl", R"(#include <atomverify/adapter.clh>
      #define CELL ((volatile ATOMVERIFY_SPACE atomic_int*)p)
      ATOMVERIFY_ADAPTER(ops) {
        ATOMVERIFY_CLAIM(ops, )" + claim +
                                      R"(, ATOMVERIFY_OLD(ops, load, int, atomic_load(CELL)));
        ATOMVERIFY_CLAIM(ops, seq_cst, ATOMVERIFY_VOID(ops, store, int, atomic_store(CELL, v)));
        ATOMVERIFY_FENCE(ops, acq_rel, atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE,
                                           memory_order_acq_rel, memory_scope_device));
      })");
    return workspace.verify("--adapter adapter.cl --backend opencl --time 300ms --json -");
  };
  const Run run = gate("seq_cst");
  CHECK(run.code == 0);
  CHECK(run.result().at("orders").size() == 3);
  CHECK_THAT(gate("release").err, Has("adapter.cl:4: a load cannot be release"));
}

}  // namespace atomverify::testing
