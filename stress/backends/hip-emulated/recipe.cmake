_atomverify_recipe(hip-emulated TOOLCHAIN host NATIVE hip-native
  OPTIONS -pthread -fno-strict-aliasing -D__{arch}__
          -I {include}/atomverify/emulation/hip -include {include}/atomverify/emulation/hip.hpp)
