#include <unistd.h>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// The DOM of page.html after the JavaScript in `actions` has run on it. Scripts and styles are
/// taken out, so that only what was drawn can match.
std::string rendered(const Workspace& workspace, const std::string& actions = "") {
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
                  "file://" + workspace.path("driven.html").string()};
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

std::size_t occurrences(const std::string& text, const std::string& piece) {
  std::size_t count = 0;
  for (std::size_t at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1)) {
    ++count;
  }
  return count;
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

  const std::string by_keys = rendered(workspace, cell + R"(.focus();
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));)");
  CHECK_THAT(witness(by_keys), Has("cas with sub: broken") && Has("sub("));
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
  CHECK_THAT(part(dom, "class=\"proof\"", "</pre>"), Has("&lt;img src=x&gt;"));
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
  REQUIRE_THAT(
      workspace.verify("bench --subject cas-loop,plain --ops add --types f32 --html page.html").out,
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
