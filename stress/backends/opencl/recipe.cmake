_atomverify_recipe(opencl TOOLCHAIN opencl NATIVE opencl-native)
