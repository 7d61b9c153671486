// Modules that nvcc has built, run through the stand-in runtime.

#include <dlfcn.h>
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <random>

#include "differential.hpp"
#include "ptx/device.hpp"
#include "support/catch.hpp"

namespace atomverify::ptx {
namespace {

using Catch::Matchers::Equals;
using Catch::Matchers::Matches;

struct LoadedModule {
  explicit LoadedModule(const std::string& name)
      : handle(device.load(ATOMVERIFY_PTX_MODULES "/" + name + ".so")) {}

  template <class Signature = int()>
  Signature* exported(const char* name) {
    return reinterpret_cast<Signature*>(dlsym(handle, name));
  }

  Device device{ATOMVERIFY_CUDA_RUNTIME,
                [](const std::string& what, const void*) { throw std::domain_error(what); }};
  void* handle;
};

/// Each of its parts of 16, 32 or 64 bits is likely to be an edge of some integer or float type.
Word edgy_word(std::mt19937_64& random) {
  const int width = 16 << random() % 3;
  Word word = 0;
  for (int shift = 0; shift < 64; shift += width) {
    const int fraction = width == 16   ? 7 + 3 * static_cast<int>(random() % 2)
                         : width == 32 ? 23
                                       : 52;
    const Word sign = Word{1} << (width - 1);
    const Word infinity = (sign - 1) >> fraction << fraction;
    const Word one = infinity >> 1 & infinity;
    const Word near_one = one + (random() % 70 << fraction >> random() % 4) % (infinity - one);
    const std::array<Word, 10> kinds{0,
                                     random() % 70,
                                     sign - 1,
                                     infinity,
                                     Word{1} << fraction,
                                     near_one,
                                     one + random() % (Word{4} << fraction),
                                     random() >> random() % 64,
                                     random(),
                                     random()};
    const Word nudge = random() % 2 == 0 ? 0 : random() % 3 - 1;
    word |= static_cast<Word>((kinds[random() % kinds.size()] + nudge + random() % 2 * sign) &
                              low_bits(width))
            << shift;
  }
  return word;
}

std::map<std::string, std::string> differences;
std::size_t comparisons = 0;

void note_difference(const char* text, const unsigned long long* inputs, unsigned long long on_host,
                     unsigned long long on_device) {
  ++comparisons;
  // Which NaN an f64 instruction gives is left open.
  const bool two_nans = std::string_view(text).find(".f64") != std::string_view::npos &&
                        std::isnan(std::bit_cast<double>(on_host)) &&
                        std::isnan(std::bit_cast<double>(on_device));
  if (on_host != on_device && !two_nans) {
    differences.emplace(text, fmt::format("on {:x}, {:x}, {:x}: {:x} on the host, {:x} as PTX",
                                          inputs[0], inputs[1], inputs[2], on_host, on_device));
  }
}

/// Each type and modifier of a row that no instruction of the program has.
std::string left_out_of(const Program& program, const Arithmetic& row) {
  Types types;
  Types source_types;
  Modifiers modifiers;
  for (const Function& function : program.functions()) {
    for (const Instruction& instruction : function.code) {
      if (instruction.arithmetic == &row) {
        types.insert(static_cast<std::size_t>(instruction.qualifiers.type));
        source_types.insert(static_cast<std::size_t>(instruction.qualifiers.source_type));
        modifiers = modifiers | instruction.qualifiers.modifiers;
      }
    }
  }
  std::string missing;
  for (std::size_t i = 0; i < type_names.size(); ++i) {
    if (row.types.contains(i) != types.contains(i) ||
        row.source_types.contains(i) != source_types.contains(i)) {
      missing += fmt::format(" {}.{}", row.opcode, type_names[i]);
    }
  }
  for (std::size_t i = 0; i < modifier_names.size(); ++i) {
    if (row.modifiers.contains(i) != modifiers.contains(i)) {
      missing += fmt::format(" {}.{}", row.opcode, modifier_names[i]);
    }
  }
  return missing;
}

}  // namespace

TEST_CASE("Every arithmetic instruction gives as PTX what the same source gives on the host",
          "[nvcc]") {
  LoadedModule module("differential");
  constexpr unsigned rows = 4096 / ATOMVERIFY_THINNING / 32 * 32;
  std::mt19937_64 random(1);
  std::vector<unsigned long long> inputs;
  for (unsigned row = 0; row < rows; ++row) {
    const Word first = edgy_word(random);
    // Equal operands, and those that cancel, are rare by chance.
    const std::array<Word, 6> seconds{first,
                                      first ^ 0x8000'0000'8000'8000,
                                      edgy_word(random),
                                      edgy_word(random),
                                      edgy_word(random),
                                      edgy_word(random)};
    inputs.insert(inputs.end(), {first, seconds[random() % seconds.size()], edgy_word(random)});
  }
  REQUIRE(module.exported<decltype(run_arithmetic)>("run_arithmetic")(inputs.data(), rows,
                                                                      note_difference) == 0);
  CHECK(comparisons > 700 * rows);
  for (const auto& [text, difference] : differences) {
    FAIL_CHECK(text << ' ' << difference);
  }

  std::string left_out;
  for (const auto table : {integer_arithmetic(), float_arithmetic()}) {
    for (const Arithmetic& row : table) {
      left_out += left_out_of(module.device.program(), row);
    }
  }
  CHECK_THAT(left_out, Equals(""));
}

TEST_CASE("A library's set-up runs on the stand-in runtime, in one file or linked from two",
          "[nvcc]") {
  LoadedModule module(GENERATE("runtime", "runtime-rdc"));
  CHECK(module.exported("use_memory_and_symbols")() == 0);
  CHECK(module.exported("use_blocks_and_warps")() == 0);
  CHECK(module.exported("use_properties")() == 0);
  CHECK_NOTHROW(module.device.check());
  CHECK_THROWS_WITH(module.exported("use_graph")(), "a call of cudaGraphCreate");
}

TEST_CASE("A kernel that fails gives CUDA's error, and its cause with the line", "[nvcc]") {
  const auto [how, error, cause] = GENERATE(table<int, CudaError, std::string>(
      {{0, CudaError::illegal_address,
        "failed with st.global.[ub]32 on the stray address 0x[0-9a-f]+"},
       {1, CudaError::launch_failure, "failed with a failed assertion"},
       {2, CudaError::launch_timeout, "waits for ever at the instruction bar.warp.sync"}}));
  LoadedModule module("runtime");
  CHECK(module.exported<int(int)>("launch_faulty_kernel")(how) == static_cast<int>(error));
  CHECK_THROWS_WITH(module.device.check(),
                    Matches("a kernel " + cause + " at .*runtime.cu:[0-9]+"));
}

}  // namespace atomverify::ptx
