#include <unistd.h>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// The DOM of page.html after the JavaScript in `actions` has run on it. Scripts and styles are
/// taken out, so that only what was drawn can match.
std::string rendered(const Workspace& workspace, const std::string& actions = "",
                     const std::string& fragment = "") {
  const auto browser = find_program("chromium");
  INFO("The page's tests need chromium.");
  REQUIRE(browser);
  workspace.write("driven.html", read_file(workspace.path("page.html")) + "<script>" + actions +
                                     "</script>" +
                                     "<script>document.querySelectorAll('script, style')"
                                     ".forEach((each) => each.remove());</script>");
  Command command{browser->string(),
                  "--headless",
                  "--disable-gpu",
                  "--disable-dev-shm-usage",
                  "--no-first-run",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--no-proxy-server",
                  "--host-resolver-rules=MAP * ~NOTFOUND",
                  "--user-data-dir=" + workspace.path("profile").string(),
                  "--dump-dom",
                  "file://" + workspace.path("driven.html").string() + fragment};
  if (geteuid() == 0) {
    // Chromium has no sandbox for root, which is the user in most containers.
    command.emplace_back("--no-sandbox");
  }
  Subprocess process(Launch{.command = command, .log = workspace.path("browser.log")});
  const Run run = workspace.finish(process);
  INFO(read_file(workspace.path("browser.log")));
  REQUIRE(run.code == 0);
  REQUIRE_THAT(run.out, Has("<h2>Environment</h2>"));
  return run.out;
}

/// From the first `start` to the next `end`.
std::string part(const std::string& dom, const std::string& start, const std::string& end) {
  const std::size_t from = dom.find(start);
  CAPTURE(start);
  REQUIRE(from != std::string::npos);
  return dom.substr(from, dom.find(end, from) - from);
}

}  // namespace

TEST_CASE("A matrix's page has its grids and groups, and a cell opens to its witness", "[page]") {
  const Workspace workspace;
  REQUIRE_THAT(
      workspace.verify("matrix --subject omp-atomic-and-critical --types i32 --html page.html").out,
      Has("omp-atomic-and-critical"));
  const std::string cell = R"(document.querySelector('.cell[title^="cas with add"]'))";
  const auto witness = [](const std::string& dom) { return part(dom, "aria-live", "<h3>"); };

  const std::string dom = rendered(workspace, cell + ".click();");
  CHECK(occurrences(part(dom, "Operation against operation", "</table>"), "<button") == 36);
  CHECK_THAT(dom, Has("Type against type") && Has("Case 4") && Has("Promised by") &&
                      Has("<h3>Evidence</h3>"));
  CHECK(occurrences(part(dom, "class=\"groups\"", "</ul>"), "<li>") == 3);
  CHECK_THAT(witness(dom), Has("cas with add: broken") && Has("cas(") && Has("add(") &&
                               Has("No serial order gives this") && Has("not-atomic:add+cas"));

  CHECK_THAT(dom, Has("Operation against operation, on one type") &&
                      Has("Type against type, in one operation"));
  CHECK(occurrences(dom, "class=\"cause\"") == 1);

  const std::string by_keys = rendered(workspace, cell + R"(.focus();
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));)");
  CHECK_THAT(witness(by_keys), Has("cas with sub: broken") && Has("sub("));
}

TEST_CASE("No proof is cut off or runs out of the page, at any width", "[page]") {
  const Workspace workspace;
  const std::string name =
      "a_folder_with_a_long_name/and_another_one_inside_it/atomic_operations.cpp";
  std::filesystem::create_directories(workspace.path(name).parent_path());
  workspace.write(name,
                  std::string(1233, '\n') + read_file(source_folder / "examples/two-guards.cpp"));
  REQUIRE(workspace.verify("matrix --engine explore --time 1ms --html page.html --adapter " + name)
              .code == 1);
  // A headless window cannot be as narrow as a phone, but a frame can.
  const std::string dom = rendered(workspace, R"(
    for (const width of [360, 393, 768, 1024, 1152]) {
      const frame = document.body.appendChild(document.createElement("iframe"));
      frame.style = `width: ${width}px; height: 9000px; border: 0`;
      const page = frame.contentDocument;
      page.head.append(document.querySelector("style").cloneNode(true));
      page.body.append(document.querySelector("main").cloneNode(true));
      const parts = [...page.querySelectorAll(".panel:not(details:not([open]) *) .proof *")];
      const overhangs = (part) =>
          part.getBoundingClientRect().right > part.closest(".panel").getBoundingClientRect().right;
      const numbers = parts.filter((part) => part.matches(".line-number"));
      const isBroken = (number) => number.offsetHeight > 24;
      const faults = parts.filter(overhangs).length + numbers.filter(isBroken).length +
                     (page.documentElement.scrollWidth > width);
      document.body.append(`[${width}: ${numbers.length > 5 ? faults : "no"} faults]`);
    })");
  CHECK_THAT(dom, Has("[360: 0 faults]") && Has("[393: 0 faults]") && Has("[768: 0 faults]") &&
                      Has("[1024: 0 faults]") && Has("[1152: 0 faults]"));
}

TEST_CASE("The timeline draws two equal calls as two", "[page]") {
  const Workspace workspace;
  Json report =
      workspace.verify("--subject plain --ops add --types i32 --engine explore --time 1ms --json -")
          .json();
  Json& steps = report["results"][0]["findings"][0]["witness"]["interleaving"]["steps"];
  // Each thread makes its call again.
  for (Json step : Json(steps)) {
    step["call_index"] = step.at("call_index").get<int>() + 2;
    steps.push_back(step);
  }
  workspace.write("r.json", report.dump());
  REQUIRE(workspace.verify("merge r.json --html page.html").code == 1);
  CHECK(occurrences(rendered(workspace), "class=\"call\">add(") == 4);
}

TEST_CASE("A link opens its finding, and a cell links only to a witness of its own pair",
          "[page]") {
  const Workspace workspace;
  REQUIRE(workspace
              .verify("matrix --subject omp-atomic-and-critical --types i32,i64 --engine explore "
                      "--time 1ms --html page.html")
              .code == 1);
  const std::string anchor = "result-1-not-atomic%3Aexch%2Bcas";
  CHECK_THAT(part(rendered(workspace, "", "#" + anchor), "id=\"" + anchor, ">"), Has("open"));

  REQUIRE(workspace
              .verify("matrix --subject plain --ops add --types i32,i64 --engine explore --time "
                      "1ms --html page.html")
              .code == 1);
  const auto panel = [&](const std::string& pair) {
    const std::string dom =
        rendered(workspace, "document.querySelector('.cell[title^=\"" + pair + "\"]').click();");
    return part(dom.substr(dom.find("Type against type")), "aria-live", "<h3>");
  };
  CHECK_THAT(panel("i32 with i32"), Has("<a href"));
  CHECK_THAT(panel("i64 with i64"), Has("not-atomic:add") && !Has("<a href"));
}

TEST_CASE("The page has every caveat that the terminal prints", "[page]") {
  const Workspace workspace;
  const Run run =
      workspace.verify("--engine sequential --ops add,mul --subject plain --html page.html");
  const std::string caveat = "This vouches for one thread only: nothing was raced.";
  REQUIRE_THAT(run.out, Has(caveat));
  CHECK_THAT(rendered(workspace), Has(caveat) && Has("the subject does not offer it"));

  REQUIRE(workspace.verify("--engine sequential --ops add --shard 1/2 --json r.json").code == 0);
  REQUIRE(workspace.verify("merge r.json --html page.html").code == 3);
  CHECK_THAT(rendered(workspace), Has("Missing: shard"));
}

TEST_CASE("Names and paths that hold markup stay text in the page", "[page]") {
  const Workspace workspace;
  const std::string name = "<!--<script></script><img src=x>{{script}}&amp;.cpp";
  workspace.write_adapter(
      "ops.add<int>([](auto* p, auto v) { return __atomic_add_fetch(p, v, 0); });");
  workspace.write(name, read_file(workspace.path("adapter.cpp")));
  REQUIRE(workspace.verify("--engine sequential --html page.html --adapter '" + name + "'").code ==
          1);

  const std::string dom = rendered(workspace);
  const std::string as_text =
      "&lt;!--&lt;script&gt;&lt;/script&gt;&lt;img src=x&gt;{{script}}&amp;amp;.cpp";
  CHECK_THAT(part(dom, "<h2>", "</h2>"), Has(as_text));
  CHECK_THAT(part(dom, "class=\"proof\"", "<dl>"), Has("&lt;img src=x&gt;"));
  CHECK_THAT(dom, Has("wrong-result:add") && !Has("<img") && !Has("<!--"));
}

TEST_CASE("The page tells expected findings, and those that have gone", "[page]") {
  const Workspace workspace;
  workspace.write("known.toml",
                  "[[finding]]\nid = 'wrong-result:min'\nreason = '<b>soon</b>'\n"
                  "[[finding]]\nid = 'wrong-result:add'\nreason = 'mended'\n"
                  "found_by = ['sequential on omp']\n");
  REQUIRE(workspace
              .verify("--subject omp-capture-min --ops add,min --engine sequential --expect "
                      "known.toml --html page.html")
              .code == 0);
  const std::string dom = rendered(workspace);
  CHECK_THAT(dom, Has("Expected: &lt;b&gt;soon&lt;/b&gt;"));
  CHECK_THAT(part(dom, "<h3>Expected, but not found", "<h3>Evidence"), Has("wrong-result:add"));
}

TEST_CASE("A benchmark's page has a curve and a verdict for each subject", "[page]") {
  const Workspace workspace;
  REQUIRE_THAT(workspace
                   .verify("bench --subject cas-loop,plain --ops add --types f32 --items 4096 "
                           "--time 50ms --html page.html")
                   .out,
               Has("cas-loop"));
  const std::string section = part(rendered(workspace), "id=\"throughput\"", "</section>");
  const std::string chart = part(section, "class=\"chart\"", "</svg>");
  CHECK(occurrences(section, "class=\"chart\"") == 1);
  CHECK(occurrences(chart, "<polyline") >= 2);
  CHECK_THAT(chart, Has("<title>cas-loop") && Has("<title>plain") && Has("class=\"spread\"") &&
                        !Has("NaN"));
  const std::string legend = part(section, "class=\"legend\"", "</ul>");
  CHECK_THAT(part(legend, "cas-loop", "</li>"), Has("✓ pass"));
  CHECK_THAT(part(legend, "plain", "</li>"), Has("✕ violation"));
  CHECK_THAT(part(section, "<table", "</table>"), Has("Median") && Has("cas-loop") && Has("plain"));
}

}  // namespace atomverify::testing
