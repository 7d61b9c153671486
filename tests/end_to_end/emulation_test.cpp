#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// One thread needs no luck, and shows all that these tests look for.
Run emulate(const Workspace& workspace, const std::string& vendor, const std::string& arguments) {
  return workspace.gate("--backend " + vendor + "-emulated --engine sequential " + arguments);
}

}  // namespace

TEST_CASE("The architecture picks a header's branch", "[emulation]") {
  const Workspace workspace;
  workspace.write("mylib/atomics.cuh", R"(
    #include <cuda_runtime.h>
    #if __CUDA_ARCH__ < 600
    __device__ inline double atomicAdd(double* p, double v) {
      auto* word = reinterpret_cast<unsigned long long*>(p);
      unsigned long long seen = *word, assumed;
      double sum;
      do {
        assumed = seen;
        sum = __longlong_as_double(assumed) + v;
        seen = atomicCAS(word, assumed, __double_as_longlong(sum));
      } while (seen != assumed);
      return RETURNS_SUM ? sum : __longlong_as_double(seen);
    }
    #endif)");
  workspace.write_adapter("ops.add<double>([](auto* p, auto v) { return atomicAdd(p, v); });",
                          "#include \"mylib/atomics.cuh\"");

  const Run faulty = emulate(workspace, "cuda", "--arch sm_50 -D RETURNS_SUM=1");
  CAPTURE(faulty.err);
  REQUIRE(faulty.code == 1);
  CHECK(faulty.ids() == std::vector<std::string>{"wrong-result:add"});
  CHECK(faulty.result().at("emulated") == true);
  CHECK(emulate(workspace, "cuda", "--arch sm_60 -D RETURNS_SUM=1").code == 0);
  CHECK(emulate(workspace, "cuda", "--arch sm_50 -D RETURNS_SUM=0").code == 0);
}

TEST_CASE("An overload that the target lacks is a build error", "[emulation]") {
  const Workspace workspace;
  workspace.write_adapter(
      "ops.cas<TYPE>([](auto* p, auto e, auto d) { return atomicCAS(p, e, d); });");
  for (const std::string arguments :
       {"--arch sm_60 -D TYPE=uint16_t", "--arch sm_90 -D TYPE=float"}) {
    const Run run = emulate(workspace, "cuda", arguments);
    CAPTURE(arguments);
    CHECK(run.code == 2);
    CHECK_THAT(run.out + run.err, Has("does not build") && Has("atomicCAS"));
  }
  const Run hip = emulate(workspace, "hip", "--arch gfx90a -D TYPE=float");
  REQUIRE(hip.code == 0);
  CHECK(hip.result().at("emulated") == true);
}

TEST_CASE("Inline PTX costs only the operations that reach it", "[emulation]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const Workspace workspace;
  workspace.write("mylib/atomics.cuh", R"(#include <unistd.h>
    __device__ inline int add(int* p, int v) {
      int old;
      asm volatile("atom.add.s32 %0, [%1], %2;" : "=r"(old) : "l"(p), "r"(v) : "memory");
      return old;
    }
    __device__ inline int sub(int* p, int v) {
      __asm__ __volatile__("" ::: "memory");
      asm("membar.gl;");
      return atomicAdd(p, v);
    })");
  workspace.write_adapter(R"(
    ops.add<int>([](auto* p, auto v) { return add(p, v); });
    ops.sub<int>([](auto* p, auto v) { return sub(p, v); });
    ops.exch<int>([](auto* p, auto v) { return atomicExch(p, v); });)",
                          "#include <memory>\n#include \"mylib/atomics.cuh\"");

  const Run lost = workspace.verify(
      "--adapter adapter.cpp --backend cuda-emulated --engine sequential --ops add,exch "
      "--compiler " +
      compiler);
  CAPTURE(compiler, lost.err);
  CHECK(lost.code == 3);
  CHECK_THAT(lost.out, Has("not covered") && Has("inline PTX at ") && Has("mylib/atomics.cuh:4"));

  const Run all = emulate(workspace, "cuda", "--compiler " + compiler);
  REQUIRE(all.code == 1);
  CHECK(all.ids() == std::vector<std::string>{"wrong-result:sub"});
}

TEST_CASE("A __device__ overload wins over its __host__ twin", "[emulation]") {
  const Workspace workspace;
  workspace.write_adapter("ops.add<int>([](auto* p, auto v) { return add(p, v); });", R"(
    __host__ inline int add(int*, int) { return 0; }
    __device__ inline int add(int* p, int v) {
      return __hip_atomic_fetch_add(p, v, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    })");
  const Run run = emulate(workspace, "hip", "--compiler clang++ -D ATOMVERIFY_DEVICE_OVERLOADS");
  CAPTURE(run.err);
  CHECK(run.code == 0);
}

TEST_CASE("Each thread is a block, and 16-bit floats round to nearest even", "[emulation]") {
  const Workspace workspace;
  workspace.write_adapter("ops.exch<int>([](auto* p, auto v) { return atomicExch(p, v); });", R"(
    #include <cuda_bf16.h>
    #include <thread>
    __shared__ int per_block;
    ATOMVERIFY_SETUP {
      unsigned other_block = blockIdx.x;
      std::thread([&] { other_block = blockIdx.x; per_block = 1; }).join();
      assert(other_block != blockIdx.x && per_block == 0);

      assert(__half_as_ushort(2049) == 0x6800 && __half_as_ushort(2051) == 0x6802);
      assert(__half_as_ushort(65519.0) == 0x7BFF && __half_as_ushort(-65520.0) == 0xFC00);
      assert(__half_as_ushort(0x1p-25) == 0 && __half_as_ushort(0x1.000001p-25) == 1);
      assert(__half2float(__ushort_as_half(0x03FF)) == 0x3FFp-24F);
      assert(__bfloat16_as_ushort(0x1.01p0) == 0x3F80);
      assert(__bfloat16_as_ushort((1LL << 62) + (1LL << 54) + 1) == 0x5E81);
      __half sum = 2048;
      assert(atomicAdd(&sum, __half(3)) == __half(2048) && sum == __half(2052));
    })");
  const Run run = emulate(workspace, "cuda", "--arch sm_80");
  CAPTURE(run.err);
  CHECK(run.code == 0);
}

}  // namespace atomverify::testing
