#include <fmt/format.h>

#include <set>

#include "support/catch.hpp"
#include "support/running.hpp"

namespace atomverify::testing {
namespace {

/// One thread needs no luck, and shows all that these tests look for.
Run emulate(const Workspace& workspace, const std::string& vendor, const std::string& arguments) {
  return workspace.gate("--backend " + vendor + "-emulated --engine sequential " + arguments);
}

/// An adapter with one type for each body, from line 3 on. Each adds `v`, after its body has run.
void write_adds(const Workspace& workspace, const std::vector<std::string>& bodies,
                const std::string& preamble = "") {
  constexpr std::array types{"int",
                             "unsigned",
                             "long",
                             "unsigned long",
                             "long long",
                             "short",
                             "unsigned short",
                             "signed char",
                             "unsigned char",
                             "char",
                             "unsigned long long"};
  std::string listing;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    listing += fmt::format(
        "ops.add<{}>([](auto* p, auto v) {{ {}; return __atomic_fetch_add(p, v, 0); }});\n",
        types.at(i), bodies[i]);
  }
  workspace.write_adapter(listing, preamble);
}

/// "WHAT:LINE" for each call that the report names as unexercised in adapter.cpp.
std::set<std::string> unexercised_in(const Run& run) {
  std::set<std::string> calls;
  for (const Json result = run.result(); const Json& call : result.at("unexercised")) {
    CHECK_THAT(call.at("file").get<std::string>(), Has("adapter.cpp"));
    calls.insert(call.at("what").get<std::string>() + ':' + call.at("line").dump());
  }
  return calls;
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

TEST_CASE("Each HIP release has its own functions, and none of a later one's", "[emulation]") {
  const int version = GENERATE(502, 507, 603, 604, 700, 713);
  const Workspace workspace;
  workspace.write_adapter(R"(
    ops.exch<int>([](auto* p, auto v) { return atomicExch(p, v); });
    #if RELEASE >= 713
    ops.max<long long>([](auto* p, auto v) { return atomicMax(p, v); });
    ops.min<double>([](auto* p, auto v) { return unsafeAtomicMin(p, v); });
    ops.sub<long>([](auto* p, auto v) { return __scoped_atomic_fetch_sub(p, v, 0, __MEMORY_SCOPE_DEVICE); });
    ops.add<__half, __hip_bfloat16>([](auto* p, auto v) { return atomicAdd(p, v); });
    ops.cas<unsigned short>([](auto* p, auto e, auto d) { return atomicCAS(p, e, d); });
    #endif
    )",
                          R"(#define HIP_ENABLE_WARP_SYNC_BUILTINS
    #include <hip/hip_fp16.h>
    #include <hip/hip_runtime.h>
    #if RELEASE >= 507
    #include <hip/hip_bf16.h>
    #endif
    #define SINCE(release, T, call) \
      static_assert([]<class U>(U*) { return requires(U* p, U v) { call; }; }((T*)nullptr) == (RELEASE >= release));
    SINCE(503, float, safeAtomicMax(p, v))
    SINCE(507, long long, atomicMin_system(p, v))
    SINCE(602, int, __shfl_sync(1ULL, v, 0))
    SINCE(603, __half2, unsafeAtomicAdd(p, v))
    SINCE(604, __half, unsafeAtomicAdd(p, v))
    SINCE(700, unsigned short, atomicCAS(p, v, v))
    SINCE(700, unsigned long long, __syncwarp(v))
    SINCE(700, int, __reduce_add_sync(1ULL, v))
    SINCE(713, __half2, atomicAdd(p, v)))");
  const Run run =
      emulate(workspace, "hip", fmt::format("-D RELEASE={0} -D HIP_VERSION={0}00000", version));
  CAPTURE(version, run.err);
  REQUIRE(run.code == 0);
  CHECK(unexercised_in(run).empty());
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

TEST_CASE("A sum over a whole warp is not covered, and not blamed", "[emulation]") {
  const Workspace workspace;
  workspace.write_adapter(R"(ops.add<unsigned>([](auto* p, auto v) {
    for (int offset = 16; offset > 0; offset /= 2) v += __shfl_down_sync(~0U, v, offset);
    if (threadIdx.x % 32 == 0) atomicAdd(p, v);
  });)");
  const Run run = workspace.verify("--adapter adapter.cpp --backend cuda-emulated");
  CHECK(run.code == 3);
  CHECK_THAT(run.out, Has("not covered") && Has("__shfl_down_sync at ") && Has("adapter.cpp:4"));
}

TEST_CASE("No call gets a result that an absent thread could have changed", "[emulation]") {
  using Bodies = std::vector<std::string>;
  const auto [vendor, arguments, bodies] = GENERATE(table<std::string, std::string, Bodies>(
      {{"cuda",
        "--arch sm_80",
        {"__shfl_sync(1, v, 1)", "__shfl_sync(2, v, 0)", "__shfl_xor_sync(~0U, v, 1)",
         "__ballot_sync(3, 1)", "__all_sync(~0U, 1)", "__any_sync(~0U, 0)", "__uni_sync(~0U, 0)",
         "__match_any_sync(~0U, v)", "__match_all_sync(~0U, v, &flag)",
         "__reduce_add_sync(~0U, 1)"}},
       {"cuda",
        "--arch sm_60 --compiler clang++",
        {"__shfl(v, 31)", "__shfl_down(v, 1)", "__syncwarp()", "__syncthreads()",
         "__syncthreads_count(1)", "__syncthreads_and(0)", "__syncthreads_or(1)"}},
       {"hip",
        "-D HIP_VERSION_MAJOR=7",
        {"__shfl(v, 32)", "__shfl_down(v, 32)", "__shfl_xor(v, 1)", "__ballot_sync(~0ULL, 1)",
         "__reduce_max_sync(~0ULL, 1)", "__builtin_amdgcn_readlane(v, 1)",
         "__builtin_amdgcn_ds_bpermute(4, v)", "__builtin_amdgcn_s_barrier()",
         "__syncthreads()"}}}));
  const Workspace workspace;
  write_adds(workspace, bodies, "__shared__ int flag;");
  const Run run = emulate(workspace, vendor, arguments);
  CAPTURE(arguments, run.err);
  REQUIRE(run.code == 3);
  const Json gaps = run.result().at("not_covered");
  REQUIRE(gaps.size() == bodies.size());
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    CHECK_THAT(gaps.dump(), Has(bodies[i].substr(0, bodies[i].find('(')) + " at ") &&
                                Has(fmt::format("adapter.cpp:{} ", 3 + i)));
  }
}

TEST_CASE("A pass names each warp function, scope and address space test", "[emulation]") {
  const std::string compiler = GENERATE("g++", "clang++");
  const Workspace workspace;
  write_adds(workspace,
             {"v = __shfl_sync(__activemask(), v, 0)",
              "v = __shfl_up_sync(~0U, __shfl_down_sync(~0U, v, 8, 8), 1)",
              "assert(__ballot_sync(1, 1) == 1 && __any_sync(~0U, 1) && !__all_sync(~0U, 0))",
              "assert(__isGlobal(p) && !__isShared(p))", "__syncwarp(); __syncthreads()",
              "atomicAdd_block(&spare, 1); atomicCAS_system(&spare, 0, 1); atomicOr(&spare, 1)",
              "__threadfence_block(); __threadfence_system(); __threadfence()",
              R"(asm("membar.cta;"))", R"(asm("fence.sc.gpu;"))"},
             "int spare; int (*by_pointer)(int*, int) = atomicAdd_system;");
  const Run cuda = emulate(workspace, "cuda", "--compiler " + compiler);
  CAPTURE(compiler, cuda.err);
  REQUIRE(cuda.code == 0);
  CHECK(unexercised_in(cuda) ==
        std::set<std::string>{
            "__activemask:3", "__shfl_sync:3", "__shfl_up_sync:4", "__shfl_down_sync:4",
            "__ballot_sync:5", "__any_sync:5", "__all_sync:5", "__isGlobal:6", "__isShared:6",
            "__syncwarp:7", "__syncthreads:7", "atomicAdd_block:8", "atomicCAS_system:8",
            "__threadfence_block:9", "__threadfence_system:9", "the scope of an inline fence:10"});

  write_adds(workspace, {"assert(__ballot(1) == 1 && !__builtin_amdgcn_is_shared(p))",
                         "__hip_atomic_load(p, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP)",
                         "__hip_atomic_load(p, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)",
                         R"(__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"))"});
  const Run hip = emulate(workspace, "hip", "--compiler " + compiler);
  CAPTURE(hip.err);
  REQUIRE(hip.code == 0);
  CHECK(unexercised_in(hip) == std::set<std::string>{"__ballot:3", "__builtin_amdgcn_is_shared:3",
                                                     "__HIP_MEMORY_SCOPE_WORKGROUP:4",
                                                     "__HIP_MEMORY_SCOPE_WAVEFRONT:6"});
}

TEST_CASE("Naming a call leaves exploration whole, and hides no race", "[emulation]") {
  const Workspace workspace;
  workspace.write_adapter(
      "ops.add<int>([](auto* p, auto v) { return ADD(p, v); });",
      "int plain(int* p, int v) { __syncwarp(); *p += v; __syncwarp(); return *p - v; }");
  const auto explore = [&](const std::string& add) {
    return workspace.verify(
        "--adapter adapter.cpp --backend cuda-emulated --engine sequential,explore --time 1ms -D "
        "ADD=" +
        add);
  };
  const Run scoped = explore("atomicAdd_block");
  CHECK(scoped.code == 0);
  CHECK_THAT(scoped.out,
             Has("not tried") && Has("adapter.cpp:3: atomicAdd_block") && !Has("not covered"));
  CHECK(explore("plain").code == 1);
}

TEST_CASE("The user's own platform macros stand, and derived ones follow", "[emulation]") {
  const auto [vendor, arguments, claim] = GENERATE(table<std::string, std::string, std::string>(
      {{"hip", "-D HIP_VERSION_MAJOR=6 -D __AMDGCN_WAVEFRONT_SIZE=32 -D __HIP_ARCH_HAS_DOUBLES__=0",
        "HIP_VERSION == 60000000 && warpSize == 32 && !__HIP_ARCH_HAS_DOUBLES__"},
       {"hip", "-D HIP_VERSION=60241134",
        "HIP_VERSION_MAJOR == 6 && HIP_VERSION_MINOR == 2 && HIP_VERSION_PATCH == 41134 && "
        "sizeof(uchar) == 1"},
       {"cuda", "-D CUDA_VERSION=11040 -D __CUDACC_VER_BUILD__=7",
        "__CUDACC_VER_MAJOR__ == 11 && CUDART_VERSION == 11040 && __CUDACC_VER_BUILD__ == 7"},
       {"cuda", "-D __CUDA_ARCH__=600 -D __CUDACC_VER_MINOR__=4",
        "__CUDA_ARCH__ == 600 && CUDA_VERSION == 12040"}}));
  const Workspace workspace;
  // The first two types come from the vendor's runtime, ahead of any #include.
  workspace.write("adapter.cpp", fmt::format(R"(ptrdiff_t distance; clock_t ticks;
    #ifdef __CUDACC__
    #include <cuda.h>
    #endif
    #include <atomverify/adapter.hpp>
    static_assert({});
    ATOMVERIFY_ADAPTER(ops) {{ ops.exch<int>([](auto* p, auto v) {{ return atomicExch(p, v); }}); }})",
                                             claim));
  const Run run = emulate(workspace, vendor, arguments);
  CAPTURE(arguments, run.out, run.err);
  CHECK(run.code == 0);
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

TEST_CASE("A replay's command keeps the report's architecture", "[emulation]") {
  const Workspace workspace;
  workspace.write_adapter("ops.add<int>([](int* p, int v) { return atomicAdd(p, v) + 1; });");
  REQUIRE(workspace
              .verify("--adapter adapter.cpp --backend cuda-emulated --arch sm_60 "
                      "--engine sequential --json r.json")
              .code == 1);
  CHECK_THAT(workspace.verify("replay r.json").out, Has("--arch sm_60"));
}

}  // namespace atomverify::testing
