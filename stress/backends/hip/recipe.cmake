_atomverify_recipe(hip TOOLCHAIN hipcc NATIVE hip-native PREBUILT)
