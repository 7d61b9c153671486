// A contract as one assertion, for Catch2 2 and 3:
//
//   REQUIRE_CONTRACT(Module{MYLIB_MODULE}, Case::four);
//
// The arguments are those of atomverify::gate::check. Only a pass succeeds, and a failure prints
// verify's report with its witnesses. See docs/gating.md.
#pragma once

// Where both versions are installed, the one that the test has included already decides.
#ifndef INTERNAL_CATCH_TEST
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif
#endif

#include "atomverify/gate.hpp"

#define ATOMVERIFY_ASSERT_CONTRACT(ASSERTION, ...)                         \
  do {                                                                     \
    const auto atomverify_result = ::atomverify::gate::check(__VA_ARGS__); \
    const auto atomverify_verdict = atomverify_result.verdict;             \
    INFO(atomverify_result.report);                                        \
    ASSERTION(atomverify_verdict == ::atomverify::gate::Verdict::pass);    \
  } while (false)

/// After a failure the test case ends.
#define REQUIRE_CONTRACT(...) ATOMVERIFY_ASSERT_CONTRACT(REQUIRE, __VA_ARGS__)

/// After a failure the test case goes on.
#define CHECK_CONTRACT(...) ATOMVERIFY_ASSERT_CONTRACT(CHECK, __VA_ARGS__)
