#include <pugixml.hpp>
#include <sstream>

#include "report/render/checks.hpp"

namespace atomverify::doc {
namespace {

/// JUnit has no "inconclusive", and a skip looks green, so too little evidence is an error.
const char* element_for(const Check& check) {
  if (check.verdict != Verdict::pass) {
    return check.verdict == Verdict::violation ? "failure" : "error";
  }
  return check.kind == CheckKind::expected || check.kind == CheckKind::skipped ? "skipped"
                                                                               : nullptr;
}

void add_test_case(const Suite& suite, const Check& check, pugi::xml_node parent) {
  pugi::xml_node test = parent.append_child("testcase");
  test.append_attribute("classname") = suite.title.c_str();
  test.append_attribute("name") = check.name.c_str();
  const std::string label(check.label());
  const std::string message = check.message.empty() ? label : label + ": " + check.message;
  if (const char* element = element_for(check)) {
    pugi::xml_node outcome = test.append_child(element);
    if (check.verdict != Verdict::pass) {
      outcome.append_attribute("type") = label.c_str();
    }
    outcome.append_attribute("message") = message.c_str();
    // GitLab shows the text, but not the message.
    outcome.text() = (message + "\n\n" + check.detail).c_str();
  } else {
    test.append_child("system-out").text() = message.c_str();
  }
}

void add_totals(pugi::xml_node node) {
  node.append_attribute("tests") = node.select_nodes(".//testcase").size();
  node.append_attribute("failures") = node.select_nodes(".//failure").size();
  node.append_attribute("errors") = node.select_nodes(".//error").size();
  node.append_attribute("skipped") = node.select_nodes(".//skipped").size();
}

void add_test_suite(const Suite& suite, pugi::xml_node root) {
  pugi::xml_node node = root.append_child("testsuite");
  node.append_attribute("name") = suite.title.c_str();
  for (const Check& check : suite.checks) {
    add_test_case(suite, check, node);
  }
  if (!suite.evidence.empty()) {
    node.append_child("system-out").text() = suite.evidence.c_str();
  }
  add_totals(node);
}

}  // namespace

std::string junit_text(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  root.append_attribute("name") = "atomverify";
  root.append_attribute("time").set_value(report.run.seconds, 6);
  for (const Suite& suite : suites_of(report)) {
    add_test_suite(suite, root);
  }
  add_totals(root);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace atomverify::doc
