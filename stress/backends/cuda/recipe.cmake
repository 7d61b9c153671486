_atomverify_recipe(cuda TOOLCHAIN nvcc NATIVE cuda-native PREBUILT)
