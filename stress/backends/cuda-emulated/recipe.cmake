_atomverify_recipe(cuda-emulated TOOLCHAIN host NATIVE cuda-native
  OPTIONS -pthread -fno-strict-aliasing -DATOMVERIFY_EMULATED_SM={arch_number}
          -I {include}/atomverify/emulation/cuda -include {include}/atomverify/emulation/cuda.hpp)
