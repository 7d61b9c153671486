// Claimed orders on interpreted PTX.

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

Run claims_on_ptx(const Workspace& workspace, const std::string& file, const std::string& options) {
  workspace.write(file, read_file(source_folder / "tests/orders" / file));
  return workspace.verify(options + " --adapter " + file +
                          " --backend ptx --time 1ms --patience 10m --json -");
}

}  // namespace

TEST_CASE("A lone acq_rel add that drops its order is caught, and probed", "[backend]") {
  const Workspace workspace;
  const std::string file = "order-argument-dropped.cu";
  const Run wrong = claims_on_ptx(workspace, file, "");
  REQUIRE(wrong.ids() == std::vector<std::string>{"weak-order:add:acq_rel"});
  CHECK_THAT(wrong.result().at("findings").at(0).at("proof"), Has("PTX's causality axiom"));
  workspace.write("wrong.json", wrong.out);
  CHECK(workspace.verify("replay wrong.json").code == 1);
  CHECK(claims_on_ptx(workspace, file, "probe").result().at("orders").at(0).at("keeps") ==
        "relaxed");
  CHECK(claims_on_ptx(workspace, file, "-D FIXED").code == 0);
  CHECK(claims_on_ptx(workspace, file, "probe -D FIXED").result().at("orders").at(0).at("keeps") ==
        "acq_rel");
}

TEST_CASE("An update that lacks the fence of seq_cst is caught", "[backend]") {
  const Workspace workspace;
  CHECK(claims_on_ptx(workspace, "fence-left-out.cu", "").ids() ==
        std::vector<std::string>{"weak-order:add:seq_cst"});
}

TEST_CASE("libcu++ keeps every order", "[backend]") {
  const Run run = claims_on_ptx(Workspace(), "libcudacxx.cu", "");
  REQUIRE(run.code == 0);
  const Json orders = run.result().at("orders");
  CHECK(orders.size() == 2 * (2 + 2 + 4) + 4 + 4 + 4);
  for (const Json& each : orders) {
    CHECK(each.at("state") == "held");
  }
}

}  // namespace atomverify::testing
